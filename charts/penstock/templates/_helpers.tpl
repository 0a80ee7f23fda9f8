{{- define "penstock.selector" -}}
app.kubernetes.io/name: penstock
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "penstock.labels" -}}
{{ include "penstock.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "penstock.settings" -}}
pods:
  image: "{{ .Values.worker.image.repository }}:{{ .Values.worker.image.tag | default .Chart.AppVersion }}"
  pullPolicy: {{ .Values.imagePullPolicy }}
  pullSecrets: {{ toJson .Values.imagePullSecrets }}
  {{- with .Values.worker.cpuLimit }}
  cpuLimit: {{ quote . }}
  {{- end }}
  {{- /* An upgrade with --reuse-values brings none of the chart's newer defaults. */}}
  tmpSize: {{ .Values.worker.ephemeralStorage | default "10Gi" | quote }}
  allowed: {{ .Values.worker.allowed | default dict | toJson }}
  template: {{ .Values.worker.podTemplate | default dict | toJson }}
retention:
  jobSeconds: {{ toJson .Values.worker.ttlSecondsAfterFinished }}
  podSeconds: {{ dig "keepPodsSeconds" 86400 .Values.worker | int }}
jobDefaults:
  threadsPerWorker: {{ int .Values.threadsPerWorker }}
  {{- with .Values.bytesPerThread }}
  bytesPerThread: {{ int64 . }}
  {{- end }}
  cpu: {{ quote .Values.worker.cpu }}
  memory: {{ quote .Values.worker.memory }}
  maxCpu: {{ quote .Values.worker.maxCpu }}
  maxMemory: {{ quote .Values.worker.maxMemory }}
{{- with .Values.worker.ambientServiceAccount }}
  ambientServiceAccount: {{ quote . }}
  {{- end }}
{{- with .Values.worker.jdbcUrls }}
  jdbcUrls: {{ toJson . }}
  {{- end }}
{{- with .Values.clusterName }}
  clusterName: {{ quote . }}
  {{- end }}
quotaDefaults:
  reads: {{ int .Values.defaultQuota.maxReadConnections }}
  writes: {{ int .Values.defaultQuota.maxWriteConnections }}
  required: {{ .Values.requireQuota }}
startTimeoutSeconds: {{ int .Values.worker.startTimeoutSeconds }}
watchNamespaces: {{ toJson .Values.watchNamespaces }}
{{- if .Values.watchNamespaces }}
roleBinding: {{ .Release.Name }}-jobs
{{- end }}
leaseNamespace: {{ quote .Release.Namespace }}
{{- end }}

{{- define "penstock.binding" -}}
subjects:
  - kind: ServiceAccount
    name: {{ .root.Release.Name }}
    namespace: {{ .root.Release.Namespace }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ .root.Release.Name }}-{{ .role }}
{{- end }}

{{- define "penstock.monitoringMetadata" -}}
name: {{ .Release.Name }}
namespace: {{ .Release.Namespace }}
labels: {{- include "penstock.labels" . | nindent 2 }}
  {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}
