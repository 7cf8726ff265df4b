apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  minReadySeconds: 30
  template:
    spec:
      containers:
        - name: web
          args:
            - --listen=0.0.0.0:7412
            - --trusted-proxy=$(POD_NETWORK),$(BALANCER_NETWORK)
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --ops-listen=0.0.0.0:9090
            - --log-format=json
          # A load balancer sends new callers here until its health check has failed.
          lifecycle:
            preStop:
              exec: {command: [sleep, "20"]}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: tls}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {external-dns.alpha.kubernetes.io/hostname: contest.example.org}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  ports:
    - {name: https, port: 443, targetPort: http}
    - {port: 80, $patch: delete}
