# A team in an existing stack, with named members, a group from the identity provider and a role of its own.
apiVersion: platform.example.org/v1beta1
kind: GrafanaTeamAccess
metadata:
  name: exampleteam
spec:
  stackRef:
    name: exampleminimal
  team:
    name: On-call engineers # one claim for each team name in a stack
    members: [on-call@example.org]
    externalGroups: [on-call]
  customRoles:
    - name: silencer
      uid: silencer
      description: Sees alerts and silences them.
      permissions:
        - action: alert.instances:read
        - action: alert.instances:create
        - action: alert.instances:write
