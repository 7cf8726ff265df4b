# No pod in the namespace takes a connection that these do not allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: players
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7410}, {port: 7411}, {port: 7412}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitoring
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9090}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
