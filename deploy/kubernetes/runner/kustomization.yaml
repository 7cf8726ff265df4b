# Runs submitted bots for either overlay. It needs the secret `runner`: see docs/operator.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: darkforest-runner
resources:
  - namespace.yaml
  - runner.yaml
  - network-policy.yaml
images:
  - {name: darkforest-runner, newName: images.example.org/darkforest-runner, newTag: 0.1.0}
configMapGenerator:
  - name: settings
    literals:
      # For the small overlay, write registry.darkforest.svc:7410 and 1.
      - DARKFOREST_REGISTRY=registry.contest.example.org:7410
      - DARKFOREST_PLAINTEXT=0
