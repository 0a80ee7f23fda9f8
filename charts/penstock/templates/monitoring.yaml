{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "penstock.monitoringMetadata" . | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "penstock.selector" . | nindent 6 }}
  endpoints:
    - {port: http, interval: {{ $monitoring.interval }}}
{{- end }}
{{- if $monitoring.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "penstock.monitoringMetadata" . | nindent 2 }}
spec:
  namespaceSelector: {{ ternary (dict "any" true) (dict "matchNames" .Values.watchNamespaces) (empty .Values.watchNamespaces) | toJson }}
  selector:
    matchLabels: {app.kubernetes.io/name: penstock-worker}
  podMetricsEndpoints:
    - {port: http, interval: {{ $monitoring.interval }}}
{{- end }}
{{- if $monitoring.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "penstock.monitoringMetadata" . | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{- include "penstock.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  penstock.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
