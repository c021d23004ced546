apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "plesio.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "plesio.labels" . | nindent 6 }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "plesio.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "plesio.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: game }, { port: admin }]
    - ports: [{ port: cluster }]
      from:
        - podSelector:
            matchLabels: {{- include "plesio.labels" . | nindent 14 }}
