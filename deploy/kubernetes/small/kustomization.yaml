# One of each, on SQLite and without TLS, for bots that run inside the cluster.
# It needs the secret `tokens`: see docs/operator.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: darkforest
resources:
  - ../base
  - volume.yaml
patches:
  - path: registry.yaml
images:
  - {name: darkforest, newName: images.example.org/darkforest, newTag: 0.1.0}
configMapGenerator:
  - name: settings
    literals:
      - DARKFOREST_REGISTRY=registry.darkforest.svc:7410
      - DARKFOREST_PLAINTEXT=1
