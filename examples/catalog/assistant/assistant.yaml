# Accepts the Assistant's terms for an existing stack, and gives it a rule and a tool server.
apiVersion: platform.example.org/v1beta1
kind: GrafanaAssistantGovernance
metadata:
  name: exampleassistant
spec:
  stackRef:
    name: exampleminimal
  termsAcceptance:
    accepted: true
  rules:
    - {name: Runbooks first, profile: cite-runbooks, scope: tenant}
  mcpServers:
    - name: Tickets
      scope: tenant
      configuration:
        url: https://tickets.example.org/mcp
        toolPreferences: {search: enabled, close: enabled}
        toolApprovalPolicies: {search: auto_approve}
      customHeadersSecretRef: {name: request-tickets}
