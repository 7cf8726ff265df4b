# Callers in POD_NETWORK have no limits, so of those only our own pods are let in: a CTF's other
# pods may run its players' code.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: players
spec:
  ingress:
    - ports: [{port: 7410}, {port: 7411}, {port: 7412}]
      from:
        - podSelector: {}
        - ipBlock: {cidr: 0.0.0.0/0, except: [POD_NETWORK]}
