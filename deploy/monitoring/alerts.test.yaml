# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: an idle app at zero instances raises nothing, and a backlog that nobody takes does
    interval: 1m
    input_series:
      - {series: 'millrace_scaler_leading{app="a"}', values: 1x20}
      - {series: 'millrace_scaler_backlog_events{app="a",function="f"}', values: 0x9 7x10}
      - {series: 'millrace_scaler_instances_running{app="a",function="f"}', values: 0x20}
      - {series: 'millrace_scaler_paused{app="a",function="f"}', values: 0x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m, exp_samples: []}
    alert_rule_test:
      - alertname: MillraceBacklogUnattended
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, app: a, function: f}
            exp_annotations: {summary: "f has a backlog, and no instance has started."}
  - name: expired events are reported for an hour, though they are in an instance's very first sample
    interval: 1m
    input_series:
      - {series: 'millrace_expired_events{function="f",partition="0",instance="one"}', values: _x4 9x100}
    alert_rule_test:
      - {alertname: MillraceEventsExpired, eval_time: 90m, exp_alerts: []}
      - alertname: MillraceEventsExpired
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, function: f, partition: "0"}
            exp_annotations: {summary: "Events expired before f read them. Raise the hub's retention."}
