# An OpenTelemetry Collector that forwards to Faultline. In yours, add the exporter
# and the pipelines beside those that you have.
#
# It needs Collector 0.144 or later, in a distribution with the filter processor.
# Earlier versions call the exporter otlphttp, not otlp_http.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:OTLP_ADDR:-127.0.0.1:14318}

processors:
  # Optional: Faultline drops these spans too, and this only saves the traffic. It
  # keeps what could be MCP, and failed requests, which may explain a failed tool.
  filter/mcp:
    error_mode: ignore
    traces:
      span:
        - >-
          span.status.code != STATUS_CODE_ERROR
          and not IsMatch(span.name, "(?i)mcp|^tools?[./]|\\.tool$|^delegate ")
          and not IsMatch(instrumentation_scope.name, "(?i)mcp|toolhive|agentgateway|faultline")
          and span.attributes["mcp.method.name"] == nil and span.attributes["mcp.method"] == nil

exporters:
  otlp_http/faultline:
    endpoint: ${env:FAULTLINE_ENDPOINT:-http://127.0.0.1:4318}
    headers:
      Authorization: Bearer ${env:FAULTLINE_TOKEN:-none}
    # Faultline answers 503 while its queue is full or away.
    retry_on_failure:
      max_elapsed_time: 0s

service:
  pipelines:
    traces/faultline:
      receivers: [otlp]
      processors: [filter/mcp]
      exporters: [otlp_http/faultline]
    logs/faultline:
      receivers: [otlp]
      exporters: [otlp_http/faultline]
