# corrag's own services. Redis, PostgreSQL and Qdrant are named in the Secret `corrag`.
# See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: corrag

resources:
  - namespace.yaml
  - gateway.yaml
  - workers.yaml
  - scaling.yaml

patches:
  - path: every-service.yaml
    target: { kind: Deployment }
  - target: { kind: Deployment, name: gateway }
    patch: | # only the API's own port shows a gateway that hangs
      - op: replace
        path: /spec/template/spec/containers/0/livenessProbe/httpGet/port
        value: http

images:
  - name: corrag
    newName: corrag # your registry's name for the image
    newTag: local

labels:
  - pairs: { app.kubernetes.io/name: corrag }
    includeSelectors: true

configMapGenerator:
  - name: corrag-settings
    literals:
      - CORRAG_PACKS_DIR=/packs
