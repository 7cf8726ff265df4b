# Callers in POD_NETWORK have no limits, so of those only our own pods, the load balancers and the
# namespaces with this label are let in: a CTF's other pods may run its players' code.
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
        - ipBlock: {cidr: BALANCER_NETWORK}
        - namespaceSelector:
            matchLabels: {darkforest-trusted: "true"}
