# Prometheus alert rules for stackvend. docs/monitoring.md explains the metrics and when to change a threshold.
groups:
  - name: stackvend-daemon
    rules:
      - alert: StackvendAbsent
        # The scrape job may have any name. With several daemons, add a copy for each, selected by its job.
        expr: absent(stackvend_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: stackvend is not being scraped, so no other stackvend alert can fire.
          runbook: Check that the daemon runs and that the scrape has its API token. Published stacks keep working, but no change or disarming is published.

      - alert: StackvendPassesFailing
        expr: >-
          increase(stackvend_pass_failures_total[15m]) >= 3
          and increase(stackvend_pass_failures_total[15m]) >= 0.5 * increase(stackvend_pass_duration_seconds_count[15m])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: At least half of the passes of the last 15 minutes failed.
          runbook: Read the cause on the status page or in the log. Check the Git credential, the protection of the output branch and the space under --state.

      - alert: StackvendPassStale
        expr: stackvend_last_good_pass_age_seconds > 600 + 3 * stackvend_poll_interval_seconds
        labels: {severity: critical}
        annotations:
          summary: No pass has succeeded for {{ $value | humanizeDuration }}.
          runbook: Nothing that is merged gets published, not even a disarming. Mend the cause that the log names; if it names none, restart the daemon, which is safe at any moment.

      - alert: StackvendClusterViewStale
        expr: stackvend_cluster_view_age_seconds > 600
        labels: {severity: warning}
        annotations:
          summary: The view of the cluster has not been current for {{ $value | humanizeDuration }}.
          runbook: No gate opens and no stage advances. The status page names the cause; check the API server, the credential and the permission to list and watch.

      - alert: StackvendRepliesFailing
        expr: stackvend_connection_failing{connection=~"forge|notifications"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Messages for {{ $labels.connection }} do not get through.
          runbook: They wait, and the output is not affected. The status page names the cause; check the token, its permissions and the address.

      - alert: StackvendOutputHeld
        expr: stackvend_holds > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The whole output, or every removal, is held.
          runbook: The status page gives the hold and what lifts it.

  - name: stackvend-requests
    rules:
      - alert: StackvendRequestRefused
        expr: max without (reason) (stackvend_request_phase_age_seconds{phase="Refused"}) > 900
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.request_namespace }}/{{ $labels.name }} is refused."
          runbook: Its page gives the file, the line and the remedy. What it last published stays as it is until a commit mends it.

      - alert: StackvendRequestDegraded
        expr: max without (reason) (stackvend_request_phase_age_seconds{phase="Degraded"}) > 900
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.request_namespace }}/{{ $labels.name }} is degraded."
          runbook: Its page names the failing child. Read that object's conditions with kubectl describe.

      - alert: StackvendRequestStuck
        expr: max without (reason) (stackvend_request_phase_age_seconds{phase=~"Waiting|Progressing",reason!~"Frozen|RolloutPending"}) > 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.request_namespace }}/{{ $labels.name }} has been {{ $labels.phase }} for {{ $value | humanizeDuration }}."
          runbook: Its page marks the gate or child that blocks. If the child is published but not applied, look at Argo CD; otherwise at the provider.

      - alert: StackvendRolloutHalted
        expr: stackvend_rollout_stacks{state="degraded"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Stacks that are Degraded after taking a change: {{ $value }}."
          runbook: The status page names them. Mend them, or revert the change, which goes out at once.

      - alert: StackvendDriftOpen
        # Ladder drift is a promotion that is not done yet, and has a slower alert of its own.
        expr: stackvend_drift_open{kind!="ladder"} > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Open {{ $labels.kind }} drift: {{ $value }}."
          runbook: The drift page lists it. For unapplied, look at Argo CD; for provider, at the object's Synced condition; for stray, at who made the object; for branch, at who pushed.

      - alert: StackvendLadderDrift
        expr: stackvend_ladder_drift_age_seconds > 7 * 86400
        labels: {severity: info}
        annotations:
          summary: Rung {{ $labels.rung }} of ladder {{ $labels.request_namespace }}/{{ $labels.name }} has differed from its source for {{ $value | humanizeDuration }}.
          runbook: The ladder's page lists the files. Promote the source rung, and first carry back any change that only this rung has.

      - alert: StackvendDecommissionStuck
        # Machines end the stages of the first line. Those of the second wait for a review.
        expr: >-
          stackvend_decommission_stage_age_seconds{stage=~"Armed|Deleting|Orphaning"} > 3600
          or stackvend_decommission_stage_age_seconds{stage=~"DeletionReady|ClaimsCleared"} > 7 * 86400
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.request_namespace }}/{{ $labels.name }} has been at {{ $labels.stage }} for {{ $value | humanizeDuration }}."
          runbook: Its page names the next step and what blocks it. Take that step, or disarm it with Retain, because an armed stack has no delete protection.

  - name: stackvend-expiry
    rules:
      - alert: StackvendTokenNearExpiry
        # A token that lives longer than 168h is due for rotation 168h before it expires, so this one is four days late.
        expr: stackvend_token_expiry_timestamp_seconds - time() > 0 < 72 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Token {{ $labels.token }} of {{ $labels.request_namespace }}/{{ $labels.name }} expires in {{ $value | humanizeDuration }}.
          runbook: It was not rotated. Under managed rotation, see tokenHandovers on its page. Otherwise, if the token object is not Synced, delete it before it expires, and Argo CD creates a new one.

      - alert: StackvendTokenHandoverStuck
        # A successor takes minutes; the rest takes the overlap and two hourly refreshes.
        expr: >-
          time() - stackvend_token_handover_start_timestamp_seconds{step="Minting"} > 3600
          or time() - stackvend_token_handover_start_timestamp_seconds{step=~"Publishing|Overlapping"} > 12 * 3600
        labels: {severity: warning}
        annotations:
          summary: The handover of token {{ $labels.token }} of {{ $labels.request_namespace }}/{{ $labels.name }} is stuck at {{ $labels.step }}.
          runbook: The request's page says what it awaits, under tokenHandovers. The old token stays until then.

      - alert: StackvendTokenExpired
        expr: time() - stackvend_token_expiry_timestamp_seconds >= 0
        labels: {severity: critical}
        annotations:
          summary: Token {{ $labels.token }} of {{ $labels.request_namespace }}/{{ $labels.name }} has expired.
          runbook: Its readers are being refused. Delete the token object so that Argo CD creates a new one, then check that its PushSecret is synced.

      - alert: StackvendSandboxNearExpiry
        expr: stackvend_sandbox_expiry_timestamp_seconds - time() > 0 < 72 * 3600
        labels: {severity: info}
        annotations:
          summary: Sandbox {{ $labels.request_namespace }}/{{ $labels.name }} expires in {{ $value | humanizeDuration }}.
          runbook: To keep it, append an extension under spec.expiry. At the deadline a stack with Delete and an authorization is armed; nothing is deleted.
