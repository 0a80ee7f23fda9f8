apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "penstock.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-jobs
  labels: {{- include "penstock.labels" . | nindent 4 }}
rules:
  - {apiGroups: [penstock.io], resources: [datastores, cronsyncjobs], verbs: [get, list, watch]}
  - {apiGroups: [penstock.io], resources: [syncjobs], verbs: [get, list, watch, patch, create, delete]}
  - {apiGroups: [penstock.io], resources: [syncjobs/status, cronsyncjobs/status], verbs: [update]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, delete, deletecollection]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, create, update, delete]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
{{- if .Values.watchNamespaces }}
  # For the finalizer that keeps these rights in a deleted namespace until its workers have stopped.
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], resourceNames: [{{ .Release.Name }}-jobs], verbs: [get, patch]}
{{- end }}
{{- range .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $.Release.Name }}-jobs
  namespace: {{ quote . }}
  labels: {{- include "penstock.labels" $ | nindent 4 }}
{{ include "penstock.binding" (dict "root" $ "kind" "ClusterRole" "role" "jobs") }}
{{- else }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .Release.Name }}-jobs
  labels: {{- include "penstock.labels" . | nindent 4 }}
{{ include "penstock.binding" (dict "root" . "kind" "ClusterRole" "role" "jobs") }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-quotas
  labels: {{- include "penstock.labels" . | nindent 4 }}
rules:
  - {apiGroups: [penstock.io], resources: [connectionquotas], verbs: [get, list, watch]}
  - {apiGroups: [penstock.io], resources: [connectionquotas/status], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .Release.Name }}-quotas
  labels: {{- include "penstock.labels" . | nindent 4 }}
{{ include "penstock.binding" (dict "root" . "kind" "ClusterRole" "role" "quotas") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .Release.Name }}-election
  namespace: {{ .Release.Namespace }}
  labels: {{- include "penstock.labels" . | nindent 4 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Release.Name }}-election
  namespace: {{ .Release.Namespace }}
  labels: {{- include "penstock.labels" . | nindent 4 }}
{{ include "penstock.binding" (dict "root" . "kind" "Role" "role" "election") }}
