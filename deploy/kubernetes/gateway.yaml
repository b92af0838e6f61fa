apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector:
    matchLabels: { service: gateway }
  template:
    metadata:
      labels: { service: gateway }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { service: gateway }
      containers:
        - name: corrag
          args: [python, -m, corrag_gateway]
          resources:
            requests: { cpu: 500m, memory: 384Mi }
            limits: { memory: 2Gi }
          ports:
            - { name: http, containerPort: 8000 }
          lifecycle:
            preStop: # until no Service sends it new connections
              sleep: { seconds: 5 }
---
apiVersion: v1
kind: Service
metadata:
  name: corrag
spec:
  selector: { service: gateway }
  ports:
    - { name: http, port: 8000, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { service: gateway }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: gateway }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
