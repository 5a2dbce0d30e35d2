# Who may read a stack that exists already. A profile does nothing until a request of the same name is enabled.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  stackConsumerProfiles:
    - name: cost-reports
      namespace: observability
      providerConfigName: grafana-cloud-americas
      targets:
        - {slug: examplecentral, region: prod-us-central-0}
      consumer:
        name: cost-reports
        outputSecretPath: /platform/grafana-cloud/consumers/cost-reports
      scopes: ["metrics:read"]
    - name: shipping-reader # reserved by the project profile below
      namespace: observability
      providerConfigName: grafana-cloud-americas
      targets:
        - {slug: examplecentral, region: prod-us-central-0}
      consumer:
        name: shipping-central
        outputSecretPath: /platform/grafana-cloud/consumers/shipping-central
      scopes: ["metrics:read", "logs:read"]
  projectContentProfiles:
    - name: shipping
      namespace: observability
      consumerProfile: shipping-reader
      projectStack: {slug: exampleshipping, region: prod-us-central-0, providerConfigName: exampleshipping}
      centralStack: {slug: examplecentral, region: prod-us-central-0}
      projectLabel: {name: project, value: shipping}
      git:
        title: Shipping dashboards
        type: github
        description: Reads the shipping team's repository
        url: https://git.example.org
        github: {appId: "4711", installationId: "4712"}
        credential:
          remoteRef: {key: /git-sync/shipping, property: privateKey}
        decrypters: [provisioning.grafana.app]
        secureVersion: 1
      repository:
        title: Shipping
        type: github
        github: {url: "https://git.example.org/shipping/dashboards", branch: main, path: grafana}
        sync: {enabled: true, target: folder, intervalSeconds: 300}
        workflows: []
