# For `promtool test rules`. Each check lists every firing alert, so one that fires when it should not fails too.
# The clock starts at Unix time 0.
rule_files: [../../deploy/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy daemon raises nothing, and its absence does
    interval: 1m
    input_series:
      - &alive {series: 'stackvend_build_info{version="1"}', values: 1x120}
      - {series: stackvend_poll_interval_seconds, values: 60x120}
      - {series: stackvend_last_good_pass_age_seconds, values: 59x120}
      - {series: stackvend_cluster_view_age_seconds, values: 0x120}
      - {series: stackvend_pass_duration_seconds_count, values: 0+1x120}
      - {series: stackvend_pass_failures_total, values: 0x120}
      - {series: stackvend_holds, values: 0x120}
      - {series: 'stackvend_drift_open{kind="provider"}', values: 0x120}
    promql_expr_test:
      - {expr: &firing 'sum without (alertstate) (ALERTS{alertstate="firing"})', eval_time: 2h, exp_samples: []}
      - {expr: *firing, eval_time: 128m, exp_samples: []}
      - expr: *firing
        eval_time: 132m
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendAbsent",severity="critical"}'}

  - name: failing passes
    interval: 1m
    input_series:
      - *alive
      - {series: 'stackvend_pass_duration_seconds_count{job="broken"}', values: 0+1x120}
      - {series: 'stackvend_pass_failures_total{job="broken"}', values: 0+1x30 30x90}
      - {series: 'stackvend_pass_duration_seconds_count{job="busy"}', values: 0+20x120}
      - {series: 'stackvend_pass_failures_total{job="busy"}', values: 0+1x120}
      - {series: 'stackvend_pass_duration_seconds_count{job="once"}', values: 0x10 1x110}
      - {series: 'stackvend_pass_failures_total{job="once"}', values: 0x10 1x110}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendPassesFailing",severity="warning",job="broken"}'}
      - {expr: *firing, eval_time: 45m, exp_samples: []}

  - name: a stale pass, measured against the poll interval, and a stale view
    interval: 1m
    input_series:
      - *alive
      - {series: 'stackvend_poll_interval_seconds{job="fast"}', values: 60x120}
      - {series: 'stackvend_last_good_pass_age_seconds{job="fast"}', values: 0+60x120}
      - {series: 'stackvend_poll_interval_seconds{job="slow"}', values: 3600x120}
      - {series: 'stackvend_last_good_pass_age_seconds{job="slow"}', values: 0+60x120}
      - {series: stackvend_cluster_view_age_seconds, values: 0+60x20 0x100}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendClusterViewStale",severity="warning"}'}
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendPassStale",severity="critical",job="fast"}'}

  - name: requests alert by the age of their phase, whatever their reason
    interval: 1m
    input_series:
      - *alive
      - series: 'stackvend_request_phase_age_seconds{request_namespace="n",kind="K",name="a",phase="Refused",reason="R"}'
        values: 0+60x30 stale
      - series: 'stackvend_request_phase_age_seconds{request_namespace="n",kind="K",name="b",phase="Degraded",reason="R"}'
        values: 0+60x30 stale
      - series: 'stackvend_request_phase_age_seconds{request_namespace="n",kind="K",name="c",phase="Waiting",reason="R"}'
        values: 0+60x120
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: []}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - value: 1
            labels: '{alertname="StackvendRequestRefused",severity="warning",request_namespace="n",kind="K",name="a",phase="Refused"}'
          - value: 1
            labels: '{alertname="StackvendRequestDegraded",severity="warning",request_namespace="n",kind="K",name="b",phase="Degraded"}'
      - {expr: *firing, eval_time: 1h, exp_samples: []}
      - expr: *firing
        eval_time: 61m
        exp_samples:
          - value: 1
            labels: '{alertname="StackvendRequestStuck",severity="warning",request_namespace="n",kind="K",name="c",phase="Waiting"}'

  - name: holds and drift that last
    interval: 1m
    input_series:
      - *alive
      - {series: stackvend_holds, values: 1x20 0x100}
      - {series: 'stackvend_drift_open{kind="provider"}', values: 2x120}
      - {series: 'stackvend_drift_open{kind="stray"}', values: 1x20 0x100}
      - {series: 'stackvend_drift_open{kind="ladder"}', values: 1x120}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendOutputHeld",severity="warning"}'}
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendDriftOpen",severity="warning",kind="provider"}'}

  - name: a machine gets an hour for its stage, a review a week, and so does a promotion
    interval: 1m
    input_series:
      - *alive
      - series: 'stackvend_decommission_stage_age_seconds{request_namespace="n",kind="K",name="a",stage="Deleting"}'
        values: 0+60x120
      - series: 'stackvend_decommission_stage_age_seconds{request_namespace="n",kind="K",name="b",stage="ClaimsCleared"}'
        values: 601200+60x120 # an hour short of a week
      - series: 'stackvend_ladder_drift_age_seconds{request_namespace="n",kind="L",name="c",rung="production"}'
        values: 601200+60x120
    promql_expr_test:
      - {expr: *firing, eval_time: 1h, exp_samples: []}
      - expr: *firing
        eval_time: 61m
        exp_samples:
          - value: 1
            labels: '{alertname="StackvendDecommissionStuck",severity="warning",request_namespace="n",kind="K",name="a",stage="Deleting"}'
          - value: 1
            labels: '{alertname="StackvendDecommissionStuck",severity="warning",request_namespace="n",kind="K",name="b",stage="ClaimsCleared"}'
          - value: 1
            labels: '{alertname="StackvendLadderDrift",severity="info",request_namespace="n",kind="L",name="c",rung="production"}'

  - name: a token's warning gives way to its expiry, and rotation ends both
    interval: 1m
    input_series:
      - *alive
      - series: 'stackvend_token_expiry_timestamp_seconds{request_namespace="n",name="a",token="t"}'
        values: 3600x90 2592000x30
      - series: 'stackvend_token_expiry_timestamp_seconds{request_namespace="n",name="due",token="t"}'
        values: 604800x120
    promql_expr_test:
      - {expr: *firing, eval_time: 14m, exp_samples: []}
      - expr: *firing
        eval_time: 59m
        exp_samples:
          - value: 1
            labels: '{alertname="StackvendTokenNearExpiry",severity="warning",request_namespace="n",name="a",token="t"}'
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - value: 1
            labels: '{alertname="StackvendTokenExpired",severity="critical",request_namespace="n",name="a",token="t"}'
      - {expr: *firing, eval_time: 91m, exp_samples: []}

  - name: a sandbox alerts for its last three days, and not afterwards
    interval: 1m
    input_series:
      - *alive
      - {series: 'stackvend_sandbox_expiry_timestamp_seconds{request_namespace="n",name="a"}', values: 262800x120}
      - {series: 'stackvend_sandbox_expiry_timestamp_seconds{request_namespace="n",name="past"}', values: 60x120}
    promql_expr_test:
      - {expr: *firing, eval_time: 1h, exp_samples: []}
    alert_rule_test:
      - alertname: StackvendSandboxNearExpiry
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: info, request_namespace: "n", name: a}
            exp_annotations:
              summary: Sandbox n/a expires in 2d 23h 0m 0s.
              runbook: To keep it, append an extension under spec.expiry. At the deadline a stack with Delete and an authorization is armed; nothing is deleted.

  - name: a successor that does not come alerts within the hour, an overlap has longer, and a queue does not alert
    interval: 1m
    input_series:
      - *alive
      - {series: 'stackvend_token_handover_start_timestamp_seconds{name="a",step="Minting"}', values: 0x120}
      - {series: 'stackvend_token_handover_start_timestamp_seconds{name="b",step="Overlapping"}', values: -36600x120}
      - {series: 'stackvend_token_handover_start_timestamp_seconds{name="c",step="Queued"}', values: -90000x120}
    promql_expr_test:
      - {expr: *firing, eval_time: 59m, exp_samples: []}
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - &minting {value: 1, labels: '{alertname="StackvendTokenHandoverStuck",severity="warning",name="a",step="Minting"}'}
      - expr: *firing
        eval_time: 115m
        exp_samples:
          - *minting
          - {value: 1, labels: '{alertname="StackvendTokenHandoverStuck",severity="warning",name="b",step="Overlapping"}'}

  - name: replies that fail, which is not the alert for Git
    interval: 1m
    input_series:
      - *alive
      - {series: 'stackvend_connection_failing{connection="forge"}', values: 1x120}
      - {series: 'stackvend_connection_failing{connection="notifications"}', values: 1x10 0x110}
      - {series: 'stackvend_connection_failing{connection="git"}', values: 1x120}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m, exp_samples: []}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendRepliesFailing",severity="warning",connection="forge"}'}

  - name: a halted rollout, whose waiting stacks are not stuck
    interval: 1m
    input_series:
      - *alive
      - {series: 'stackvend_rollout_stacks{state="degraded"}', values: 0x60 1x60}
      - {series: 'stackvend_rollout_stacks{state="waiting"}', values: 9x120}
      - {series: 'stackvend_request_phase_age_seconds{phase="Waiting",reason="RolloutPending"}', values: 0+60x120}
      - {series: 'stackvend_request_phase_age_seconds{phase="Waiting",reason="Frozen"}', values: 0+60x120}
    promql_expr_test:
      - {expr: *firing, eval_time: 70m, exp_samples: []}
      - expr: *firing
        eval_time: 80m
        exp_samples:
          - {value: 1, labels: '{alertname="StackvendRolloutHalted",severity="warning",state="degraded"}'}
