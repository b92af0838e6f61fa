# Merged into each Deployment. No CPU limit is set: a model runs on every core that it sees.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9100"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # the Service `corrag` would set CORRAG_PORT to a URL
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: corrag
          image: corrag
          envFrom:
            - configMapRef: { name: corrag-settings }
            - secretRef: { name: corrag }
          ports:
            - { name: metrics, containerPort: 9100 }
          startupProbe: # an hour, for a migration or the keywords of a lost index
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 1200
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: packs, mountPath: /packs, readOnly: true }
            - { name: certs, mountPath: /certs, readOnly: true }
      volumes:
        - name: tmp
          emptyDir: {}
        - name: packs
          configMap: { name: corrag-packs, optional: true }
        - name: certs
          secret: { secretName: corrag-certs, optional: true }
