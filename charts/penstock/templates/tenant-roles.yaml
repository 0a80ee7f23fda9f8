{{- /* Neither role can write a status, where grants live, or a ConnectionQuota. */ -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-view
  labels: {{- include "penstock.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: {{ quote .Values.rbac.aggregate }}
rules:
  - {apiGroups: [penstock.io], resources: [syncjobs, cronsyncjobs, datastores], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-edit
  labels: {{- include "penstock.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: {{ quote .Values.rbac.aggregate }}
rules:
  - apiGroups: [penstock.io]
    resources: [syncjobs, cronsyncjobs, datastores]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
