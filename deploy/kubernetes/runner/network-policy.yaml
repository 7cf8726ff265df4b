# A runner calls only DNS, the registry and the match services, and only Prometheus calls it. Bots
# have no network at all, so this is for one that breaks out of its sandbox.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: runner
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 9090}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53}, {port: 7410}, {port: 7411}]
