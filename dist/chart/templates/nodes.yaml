apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "plesio.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.nodes }}
  serviceName: {{ .Release.Name }}-nodes
  # Nodes find each other through the store, so they may all start at once. An update still replaces one at a time.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "plesio.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "plesio.labels" . | nindent 8 }}
      annotations:
        plesio.dev/settings: {{ include "plesio.settings" . | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      # A Service named plesio would otherwise set variables such as PLESIO_PORT.
      enableServiceLinks: false
      # A stopping node first hands its zones and clients to the others, which takes up to 45 s.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "plesio.labels" . | nindent 14 }}
      containers:
        - name: node
          image: {{ required "set image to Plesio's image with your game's jar added" .Values.image | quote }}
          args: [server, --config, /etc/plesio/settings/plesio.conf]
          envFrom:
            - secretRef:
                name: {{ required "set secret to the name of a Secret with PLESIO_STORE and the keys" .Values.secret | quote }}
          env:
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: PLESIO_LOG_FORMAT, value: json }
            {{- with .Values.javaOptions }}
            - { name: JDK_JAVA_OPTIONS, value: {{ quote . }} }
            {{- end }}
          ports:
            - { name: game, containerPort: 7777 }
            - { name: admin, containerPort: 7778 }
            - { name: cluster, containerPort: 7355 }
          # An update goes on to the next node only once this one has taken its share of the zones.
          startupProbe:
            httpGet: { path: /balanced, port: admin }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /ready, port: admin }
            periodSeconds: 2
            timeoutSeconds: 2
          # Not /ready, which also fails while the database is unavailable. Play goes on then.
          livenessProbe:
            httpGet: { path: /health, port: admin }
            periodSeconds: 10
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: settings, mountPath: /etc/plesio/settings, readOnly: true }
            - { name: data, mountPath: /var/lib/plesio }
            - { name: tmp, mountPath: /tmp }
            {{- range $use, $secret := .Values.tls }}
            {{- if $secret }}
            - { name: {{ $use }}-tls, mountPath: /etc/plesio/{{ $use }}, readOnly: true }
            {{- end }}
            {{- end }}
      volumes:
        - { name: settings, configMap: { name: {{ .Release.Name }} } }
        - { name: tmp, emptyDir: {} }
        {{- range $use, $secret := .Values.tls }}
        {{- if $secret }}
        - { name: {{ $use }}-tls, secret: { secretName: {{ quote $secret }}, defaultMode: 0440 } }
        {{- end }}
        {{- end }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote .Values.storage.size }} }
