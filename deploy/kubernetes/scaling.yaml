# corrag sets no Celery priorities, so each queue is one Redis list of the same name.
# No service scales to zero: each has chores, and /readyz waits for all of them.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: redis
spec:
  secretTargetRef:
    - { parameter: address, name: corrag, key: KEDA_REDIS_ADDRESS }
    - { parameter: password, name: corrag, key: KEDA_REDIS_PASSWORD }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: memory
spec:
  scaleTargetRef: { name: memory }
  minReplicaCount: 1
  maxReplicaCount: 3
  triggers:
    - type: redis
      metadata: { listName: memory, listLength: "20" }
      authenticationRef: { name: redis }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: cache
spec:
  scaleTargetRef: { name: cache }
  minReplicaCount: 1
  maxReplicaCount: 3
  triggers:
    - type: redis
      metadata: { listName: cache, listLength: "20" }
      authenticationRef: { name: redis }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: coordinator
spec:
  scaleTargetRef: { name: coordinator }
  minReplicaCount: 1
  maxReplicaCount: 3
  triggers:
    - type: redis
      metadata: { listName: coordinator, listLength: "20" }
      authenticationRef: { name: redis }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: retrieve
spec:
  scaleTargetRef: { name: retrieve }
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: redis
      metadata: { listName: retrieve, listLength: "4" }
      authenticationRef: { name: redis }
    - type: redis
      metadata: { listName: index, listLength: "50" }
      authenticationRef: { name: redis }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: generate
spec:
  scaleTargetRef: { name: generate }
  minReplicaCount: 1
  maxReplicaCount: 3
  triggers:
    - type: redis
      metadata: { listName: generate, listLength: "20" }
      authenticationRef: { name: redis }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: refine
spec:
  scaleTargetRef: { name: refine }
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: redis
      metadata: { listName: refine, listLength: "4" }
      authenticationRef: { name: redis }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: ingest
spec:
  scaleTargetRef: { name: ingest }
  minReplicaCount: 1
  maxReplicaCount: 4
  triggers:
    - type: redis
      metadata: { listName: ingest, listLength: "2" }
      authenticationRef: { name: redis }
