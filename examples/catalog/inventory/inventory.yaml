# Lists what an existing stack holds, and what of that nobody has declared. It changes nothing.
apiVersion: platform.example.org/v1beta1
kind: GrafanaStackInventory
metadata:
  name: exampleinventory
spec:
  stackRef:
    name: exampleminimal
  declared:
    - {apiVersion: oss.grafana.m.crossplane.io/v1alpha1, kind: Folder, externalName: vending-home-folder}
    - {apiVersion: oss.grafana.o.crossplane.io/v1alpha1, kind: OrganizationUser, email: owner@example.org}
