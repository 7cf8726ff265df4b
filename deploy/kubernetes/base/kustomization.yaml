# Not for use alone: an overlay gives the registry its database.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - registry.yaml
  - match.yaml
  - web.yaml
  - heartbeat.yaml
  - network-policies.yaml
