{{- range $role, $own := .Values.roles }}
{{- $selector := include "faultline.selector" (list $ $role) }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty $.Values.tlsSecret) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "faultline.name" $ }}-{{ $role }}
  labels: {{- $selector | nindent 4 }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
      annotations:
        # The configuration is read at start, so a change has to replace the pods.
        checksum/config: {{ toYaml $.Values.config | sha256sum | quote }}
        {{- with $own.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would add FAULTLINE_* variables for the Services, where flags are looked for.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- with pick $own "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}{{ toYaml . | nindent 6 }}{{ end }}
      containers:
        - name: faultline
          image: {{ printf "%s:%s" $.Values.image.repository $.Values.image.tag | quote }}
          args:
            - serve
            - --roles={{ $role }}
            - --config=/etc/faultline/config/faultline.yaml
            - --ui-addr=:4380
            {{- if eq $role "ingest" }}
            - --otlp-grpc-addr=:4317
            - --otlp-http-addr=:4318
            {{- end }}
            {{- if $.Values.tlsSecret }}
            - --tls-cert=/etc/faultline/tls/tls.crt
            - --tls-key=/etc/faultline/tls/tls.key
            {{- end }}
          env: {{- include "faultline.env" (list $ $role) | trim | nindent 12 }}
          {{- with pick $own "envFrom" "resources" }}{{ toYaml . | nindent 10 }}{{ end }}
          ports:
            - {name: http, containerPort: 4380}
            {{- if eq $role "ingest" }}
            - {name: otlp-grpc, containerPort: 4317}
            - {name: otlp-http, containerPort: 4318}
            {{- end }}
          # A start may include a migration.
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            failureThreshold: 360
          # This asks nothing of NATS or ClickHouse, since a restart would not bring them back.
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/faultline/config, readOnly: true}
            {{- if $.Values.tlsSecret }}
            - {name: tls, mountPath: /etc/faultline/tls, readOnly: true}
            {{- end }}
            {{- if $.Values.filesSecret }}
            - {name: files, mountPath: /etc/faultline/files, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ include "faultline.name" $ }}}}
        {{- with $.Values.tlsSecret }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- with $.Values.filesSecret }}
        - {name: files, secret: {secretName: {{ quote . }}}}
        {{- end }}
{{- end }}
