{{/* Short enough for a role's name to follow it in a Service's 63 characters. */}}
{{- define "faultline.name" -}}
{{- ternary .Release.Name (printf "%s-faultline" .Release.Name) (contains "faultline" .Release.Name) | trunc 56 | trimSuffix "-" -}}
{{- end -}}

{{/* These two take a list of the root and a role. */}}
{{- define "faultline.selector" -}}
app.kubernetes.io/name: faultline
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "faultline.env" -}}
{{- $values := (first .).Values -}}
{{- $role := last . -}}
{{- /* Every role serves /metrics, which the read token guards. */ -}}
{{- $required := list "NATS_URL" "READ_TOKEN" (ternary "INGEST_TOKENS" "CLICKHOUSE_URL" (eq $role "ingest")) -}}
{{- $optional := append (get (dict "ingest" (list) "worker" (list "REVIEWER_API_KEY") "ui" (list "WRITE_TOKEN")) $role) "PSEUDONYM_KEY" -}}
{{- range concat $required $optional }}
- name: FAULTLINE_{{ . }}
  valueFrom:
    secretKeyRef: {name: {{ $values.secret | quote }}, key: FAULTLINE_{{ . }}, optional: {{ has . $optional }}}
{{- end }}
{{- $plain := deepCopy $values.env -}}
{{- if and $values.reviewer.url (eq $role "worker") -}}
{{- $plain = merge $plain (dict "FAULTLINE_REVIEWER_URL" $values.reviewer.url "FAULTLINE_REVIEWER_MODEL" $values.reviewer.model) -}}
{{- end -}}
{{- range $name, $value := $plain }}
- name: {{ $name | quote }}
  {{- /* Helm reads a number as a float, and would print a large one with an exponent. */}}
  value: {{ ternary (int64 $value) $value (kindIs "float64" $value) | quote }}
{{- end }}
{{- end -}}
