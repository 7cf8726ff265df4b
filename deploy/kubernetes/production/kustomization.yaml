# Several of each, on PostgreSQL, with TLS and public addresses.
# It needs the secrets `tokens`, `database` and `tls`: see docs/operator.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: darkforest
resources:
  - ../base
  - router.yaml
patches:
  - path: registry.yaml
  - path: match.yaml
  - path: web.yaml
  - path: network-policy.yaml
images:
  - {name: darkforest, newName: images.example.org/darkforest, newTag: 0.1.0}
configMapGenerator:
  - name: settings
    literals:
      # Pods call the public names too, since those are what the certificate has.
      - DARKFOREST_REGISTRY=registry.contest.example.org:7410
      - MATCH_DOMAIN=contest.example.org
      # The web pods and the router call from here for others, so its callers have no limits.
      - POD_NETWORK=10.244.0.0/16
      # The same for load balancers that call from addresses of their own. This default is none.
      - BALANCER_NETWORK=127.0.0.1/32
  - name: router
    files: [router.conf]
replacements:
  - source: {kind: ConfigMap, name: settings, fieldPath: data.POD_NETWORK}
    targets:
      - select: {kind: NetworkPolicy, name: players}
        fieldPaths: [spec.ingress.0.from.1.ipBlock.except.0]
  - source: {kind: ConfigMap, name: settings, fieldPath: data.BALANCER_NETWORK}
    targets:
      - select: {kind: NetworkPolicy, name: players}
        fieldPaths: [spec.ingress.0.from.2.ipBlock.cidr]
