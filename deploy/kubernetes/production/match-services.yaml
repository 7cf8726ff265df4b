# A bot is told which pod has its match, so each pod has a public address of its own.
apiVersion: v1
kind: Service
metadata:
  name: match-0
  annotations: {external-dns.alpha.kubernetes.io/hostname: match-0.contest.example.org}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: match-0}
  ports:
    - {name: grpc, port: 7411, targetPort: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: match-1
  annotations: {external-dns.alpha.kubernetes.io/hostname: match-1.contest.example.org}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: match-1}
  ports:
    - {name: grpc, port: 7411, targetPort: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: match-2
  annotations: {external-dns.alpha.kubernetes.io/hostname: match-2.contest.example.org}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: match-2}
  ports:
    - {name: grpc, port: 7411, targetPort: grpc}
