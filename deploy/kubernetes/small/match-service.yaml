# Unlike the pod's own address, this one outlives a restart, so no bot is misled by cached DNS.
apiVersion: v1
kind: Service
metadata:
  name: match-0
spec:
  # A pod claims matches as soon as it starts, before any probe has seen it.
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: match-0}
  ports:
    - {name: grpc, port: 7411, targetPort: grpc}
