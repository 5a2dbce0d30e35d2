# Identity providers, chosen by a request's spec.sso.profile. A secret is named here, never written here.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  ssoProfiles:
    - name: company-oidc
      providerName: generic_oauth
      oauth2Settings:
        name: Company sign-in
        enabled: true
        allowSignUp: true
        usePkce: true
        clientId: grafana-cloud
        clientSecretSecretRef: {name: company-oidc, key: client-secret}
        authUrl: https://login.example.org/authorize
        tokenUrl: https://login.example.org/token
        apiUrl: https://login.example.org/userinfo
        scopes: openid email profile groups
        roleAttributePath: contains(groups[*], 'observability') && 'Editor' || 'Viewer'
    - name: company-saml
      providerName: saml
      samlSettings:
        name: Company sign-in
        enabled: true
        idpMetadataUrl: https://login.example.org/saml/metadata
        assertionAttributeLogin: uid
        assertionAttributeEmail: mail
        certificateSecretRef: {name: company-saml, key: tls.crt}
        privateKeySecretRef: {name: company-saml, key: tls.key}
