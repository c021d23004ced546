{{- define "plesio.labels" -}}
app.kubernetes.io/name: plesio
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "plesio.settings" -}}
include "/opt/plesio/config/container.conf"
plesio {
  store.url = ${PLESIO_STORE}
  {{- if .Values.tls.gateway }}
  gateway.tls { certificate = "/etc/plesio/gateway/tls.crt", key = "/etc/plesio/gateway/tls.key" }
  {{- end }}
  {{- if .Values.tls.cluster }}
  cluster.host = ${POD_NAME}".{{ .Release.Name }}-nodes.{{ .Release.Namespace }}.svc"
  cluster.tls { certificate = "/etc/plesio/cluster/tls.crt", key = "/etc/plesio/cluster/tls.key", ca = "/etc/plesio/cluster/ca.crt" }
  {{- else if .Values.trustNetworkPolicy }}
  cluster.host = ${POD_IP}
  cluster.private-network = true
  {{- else }}
  {{- fail "set tls.cluster to a Secret for mutual TLS between nodes, or trustNetworkPolicy=true if your network plugin enforces NetworkPolicies" }}
  {{- end }}
  {{- .Values.settings | nindent 2 }}
}
{{- end }}
