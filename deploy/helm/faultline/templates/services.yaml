{{- range $role, $ports := dict "ingest" (dict "otlp-grpc" 4317 "otlp-http" 4318) "ui" (dict "http" 4380) }}
{{- $selector := include "faultline.selector" (list $ $role) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "faultline.name" $ }}-{{ $role }}
  labels: {{- $selector | nindent 4 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    {{- range $name, $port := $ports }}
    - {name: {{ $name }}, port: {{ $port }}, targetPort: {{ $name }}}
    {{- end }}
{{- end }}
