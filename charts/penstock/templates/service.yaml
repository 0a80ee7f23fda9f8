apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-metrics
  namespace: {{ .Release.Namespace }}
  labels: {{- include "penstock.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "penstock.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
