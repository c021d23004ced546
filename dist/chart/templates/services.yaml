apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "plesio.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  {{- if ne .Values.service.type "ClusterIP" }}
  # Keeps each client's address, by which logins are limited.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "plesio.labels" . | nindent 4 }}
  ports:
    - { name: game, port: {{ .Values.service.port }}, targetPort: game }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-nodes
  labels: {{- include "plesio.labels" . | nindent 4 }}
spec:
  clusterIP: None
  # Nodes must reach each other before they are ready, and while they drain.
  publishNotReadyAddresses: true
  selector: {{- include "plesio.labels" . | nindent 4 }}
  ports:
    - { name: admin, port: 7778, targetPort: admin }
    - { name: cluster, port: 7355, targetPort: cluster }
