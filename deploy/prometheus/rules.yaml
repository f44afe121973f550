# Alerts on faultline_calls_total, for teams whose paging lives in Prometheus. docs/alerts.md explains them.
groups:
  - name: faultline
    rules:
      # One process at a time serves the counter, so a sum over processes counts each call once.
      - record: server_category_owner:faultline_calls:rate5m
        expr: sum by (server, category, owner) (rate(faultline_calls_total{disposition!="benign"}[5m]))

      # A server that has never had a success may report only failures, and so has no share.
      - record: server:faultline_calls:rate5m
        expr: |
          sum by (server) (server_category_owner:faultline_calls:rate5m)
          and on (server) server_category_owner:faultline_calls:rate5m{category="ok"}

      - alert: PaymentRequiredSpike
        expr: |
          (sum by (server) (server_category_owner:faultline_calls:rate5m{category="payment_required"}) >= 10 / 300)
          / server:faultline_calls:rate5m > 0.03
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to {{ $labels.server }} are refused for lack of credit"

      - alert: RateLimitSpike
        expr: |
          (sum by (server) (server_category_owner:faultline_calls:rate5m{category=~"rate_limited|quota_exhausted"}) >= 10 / 300)
          / server:faultline_calls:rate5m > 0.1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to {{ $labels.server }} are refused for a rate limit or a quota"

      # 0.01 is what an objective of 99% allows.
      - alert: ErrorBudgetFastBurn
        expr: |
          (sum by (server) (increase(faultline_calls_total{disposition!="benign", owner=~"server|operator"}[1h])) >= 20)
          / sum by (server) (increase(faultline_calls_total{disposition!="benign"}[1h])) > 14.4 * 0.01
          and
          sum by (server) (server_category_owner:faultline_calls:rate5m{owner=~"server|operator"})
          / server:faultline_calls:rate5m > 14.4 * 0.01 / 2
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to {{ $labels.server }} fail through the server or its operator"

      - alert: BacklogGrowing
        expr: max(faultline_backlog_age_seconds) > 120
        labels: {severity: critical}
        annotations:
          summary: Faultline is falling behind, so the alerts on calls are late

      # Every process with the UI role has this gauge, also before the first call.
      - alert: FaultlineAbsent
        expr: absent(faultline_alerts_firing)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Faultline process with the UI role is scraped, so the alerts on calls cannot fire
