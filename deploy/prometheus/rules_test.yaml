# promtool test rules rules_test.yaml
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: refusals page from minute 10 to minute 20, and only where they are many, a large share and not benign
    interval: 1m
    input_series:
      - {series: 'faultline_calls_total{server="crm", category="ok", disposition="ok"}', values: 0+80x30}
      - {series: 'faultline_calls_total{server="crm", category="rate_limited", disposition="retryable", owner="account"}', values: 0+2x9 20+20x9 220+2x10}
      - {series: 'faultline_calls_total{server="paid", category="ok", disposition="ok"}', values: 0+90x30}
      - {series: 'faultline_calls_total{server="paid", category="payment_required", disposition="fatal", owner="account"}', values: 0x9 0+10x9 100x10}
      - {series: 'faultline_calls_total{server="paid", category="rate_limited", disposition="benign", owner="account"}', values: 0+900x30}
      - {series: 'faultline_calls_total{server="tiny", category="ok", disposition="ok"}', values: 0+1x30}
      - {series: 'faultline_calls_total{server="tiny", category="rate_limited", disposition="retryable", owner="account"}', values: 0+1x30}
      - {series: 'faultline_calls_total{server="failures-only", category="rate_limited", disposition="retryable", owner="account"}', values: 0+50x30}
    alert_rule_test:
      - {eval_time: 10m, alertname: RateLimitSpike}
      - {eval_time: 10m, alertname: PaymentRequiredSpike}
      - eval_time: 18m
        alertname: RateLimitSpike
        exp_alerts:
          - exp_labels: {server: crm, severity: critical}
            exp_annotations: {summary: 20% of calls to crm are refused for a rate limit or a quota}
      - eval_time: 18m
        alertname: PaymentRequiredSpike
        exp_alerts:
          - exp_labels: {server: paid, severity: critical}
            exp_annotations: {summary: 10% of calls to paid are refused for lack of credit}
      - {eval_time: 26m, alertname: RateLimitSpike}
      - {eval_time: 26m, alertname: PaymentRequiredSpike}

  - name: a handover to another process is no burst
    interval: 1m
    input_series:
      - {series: 'faultline_calls_total{instance="a", server="crm", category="ok", disposition="ok"}', values: 9000+100x10 stale}
      - {series: 'faultline_calls_total{instance="b", server="crm", category="ok", disposition="ok"}', values: _x11 10100+100x10}
      - {series: 'faultline_calls_total{instance="a", server="crm", category="rate_limited", disposition="retryable", owner="account"}', values: 90000+3x10 stale}
      - {series: 'faultline_calls_total{instance="b", server="crm", category="rate_limited", disposition="retryable", owner="account"}', values: _x11 90033+3x10}
    alert_rule_test:
      - {eval_time: 13m, alertname: RateLimitSpike}
      - {eval_time: 15m, alertname: RateLimitSpike}

  - name: the budget burns on the server's failures, until they stop
    interval: 1m
    input_series:
      - {series: 'faultline_calls_total{server="crm", category="ok", disposition="ok"}', values: 0+80x80}
      - {series: 'faultline_calls_total{server="crm", category="timeout", disposition="retryable", owner="server"}', values: 0+20x70 1400x10}
      - {series: 'faultline_calls_total{server="clumsy", category="ok", disposition="ok"}', values: 0+10x80}
      - {series: 'faultline_calls_total{server="clumsy", category="invalid_arguments", disposition="fatal", owner="caller"}', values: 0+90x80}
    alert_rule_test:
      - eval_time: 65m
        alertname: ErrorBudgetFastBurn
        exp_alerts:
          - exp_labels: {server: crm, severity: critical}
            exp_annotations: {summary: 20% of calls to crm fail through the server or its operator}
      - {eval_time: 77m, alertname: ErrorBudgetFastBurn}

  - name: Faultline falls behind, and then goes away
    interval: 1m
    input_series:
      - {series: faultline_alerts_firing, values: 0x5 stale}
      - {series: faultline_backlog_age_seconds, values: 0+60x5 stale}
    alert_rule_test:
      - {eval_time: 2m, alertname: BacklogGrowing}
      - eval_time: 3m
        alertname: BacklogGrowing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Faultline is falling behind, so the alerts on calls are late"}
      - {eval_time: 10m, alertname: FaultlineAbsent}
      - eval_time: 12m
        alertname: FaultlineAbsent
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No Faultline process with the UI role is scraped, so the alerts on calls cannot fire"}
