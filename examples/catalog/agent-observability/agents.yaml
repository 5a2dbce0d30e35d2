# A guard on an AI agent's tools, and a sample of its answers judged, in an existing stack.
apiVersion: platform.example.org/v1beta1
kind: GrafanaAgentObservability
metadata:
  name: exampleagents
spec:
  stackRef:
    name: exampleminimal
  guards:
    hookRules:
      - ruleId: no-refunds
        blockedTools: [refund_*]
    ruleActions:
      - name: keep-failures
        ruleId: sample-answers
        condition: all_evaluators_fail
        collectionRefs: [{name: failures}]
  workload:
    collections:
      - name: failures
    evaluators:
      - evaluatorId: cites-order
        kind: regex
        version: "1"
        config: '{"pattern":"order [0-9]+"}'
        outputKeys: '[{"key":"cited","type":"bool"}]'
    evaluationRules:
      - ruleId: sample-answers
        evaluatorIds: [cites-order]
        sampleRate: 0.05
