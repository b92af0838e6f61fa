# every-service.yaml adds the rest, and scaling.yaml sets the number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: memory
spec:
  selector:
    matchLabels: { service: memory }
  template:
    metadata:
      labels: { service: memory }
    spec:
      containers:
        - name: corrag
          args: [python, -m, corrag_memory]
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
spec:
  selector:
    matchLabels: { service: cache }
  template:
    metadata:
      labels: { service: cache }
    spec:
      containers:
        - name: corrag
          args: [python, -m, corrag_cache]
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: coordinator
spec:
  selector:
    matchLabels: { service: coordinator }
  template:
    metadata:
      labels: { service: coordinator }
    spec:
      containers:
        - name: corrag
          args: [python, -m, corrag_coordinator]
          resources:
            requests: { cpu: 200m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retrieve
spec:
  selector:
    matchLabels: { service: retrieve }
  template:
    metadata:
      labels: { service: retrieve }
    spec:
      containers:
        - name: corrag
          args: [python, -m, corrag_retrieve]
          resources:
            requests: { cpu: "2", memory: 1536Mi }
            limits: { memory: 4Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: generate
spec:
  selector:
    matchLabels: { service: generate }
  template:
    metadata:
      labels: { service: generate }
    spec:
      containers:
        - name: corrag
          args: [python, -m, corrag_generate]
          resources:
            requests: { cpu: 200m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: refine
spec:
  selector:
    matchLabels: { service: refine }
  template:
    metadata:
      labels: { service: refine }
    spec:
      containers:
        - name: corrag
          args: [python, -m, corrag_refine]
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 3Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
spec:
  selector:
    matchLabels: { service: ingest }
  template:
    metadata:
      labels: { service: ingest }
    spec:
      containers:
        - name: corrag
          args: [python, -m, corrag_ingest]
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 9Gi } # two parsers of CORRAG_PARSE_MEMORY_MB each
