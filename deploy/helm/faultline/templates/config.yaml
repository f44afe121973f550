apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "faultline.name" . }}
data:
  faultline.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
