# The scaler's metrics are there at zero instances too. The app's need quarkus-micrometer-registry-prometheus.
groups:
  - name: millrace
    rules:
      - alert: MillraceDeadLetters
        expr: max by (app, function) (millrace_scaler_dead_letters) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.function }} has dead letters. See 'millrace dead-letters list {{ $labels.function }}'."
      - alert: MillraceFunctionFailing
        expr: max by (app, function) (millrace_scaler_failing) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.function }} has been retrying for 5 minutes. 'millrace status' says why."
      - alert: MillraceBacklogUnattended
        expr: |
          max by (app, function) (millrace_scaler_backlog_events) > 0
          and max by (app, function) (millrace_scaler_instances_running) == 0
          and max by (app, function) (millrace_scaler_paused) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.function }} has a backlog, and no instance has started."
      - alert: MillraceScalerBlind
        expr: max by (app) (millrace_scaler_probe_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The scaler of {{ $labels.app }} cannot read the hub or the store, so the count stays as it is."
      - alert: MillraceScalerAbsent
        expr: |
          max by (app) (max_over_time(millrace_scaler_leading{app!=""}[1d]))
          unless on (app) (millrace_scaler_leading == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No scaler is acting for {{ $labels.app }}, so at zero instances it will not wake."
      - alert: MillraceBacklogOld
        expr: max by (app, function) (millrace_backlog_age_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Events have waited over 5 minutes for {{ $labels.function }}."
      - alert: MillraceEventsExpiring
        expr: delta(millrace_scaler_expired_events[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Events of {{ $labels.function }} are expiring unread. Resume it, or raise the hub's retention."
      - alert: MillraceEventsExpired
        expr: |
          max by (app, function, partition) (millrace_expired_events > 0)
          unless max by (app, function, partition) (max_over_time(millrace_expired_events[30d] offset 1h))
            >= max by (app, function, partition) (millrace_expired_events)
        labels: {severity: critical}
        annotations:
          summary: "Events expired before {{ $labels.function }} read them. Raise the hub's retention."
