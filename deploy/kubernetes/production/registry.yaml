apiVersion: apps/v1
kind: Deployment
metadata:
  name: registry
spec:
  replicas: 2
  minReadySeconds: 30
  template:
    spec:
      containers:
        - name: registry
          args:
            - --listen=0.0.0.0:7410
            - --advertise=$(DARKFOREST_REGISTRY)
            - --trusted-proxy=$(POD_NETWORK),$(BALANCER_NETWORK)
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --ops-listen=0.0.0.0:9090
            - --log-format=json
          env:
            - name: DARKFOREST_DATABASE
              valueFrom:
                secretKeyRef: {name: database, key: url}
          # A load balancer sends new callers here until its health check has failed.
          lifecycle:
            preStop:
              exec: {command: [sleep, "20"]}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: database, mountPath: /database, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: tls}
        # The authority of PostgreSQL's certificate, if that is a private one.
        - name: database
          secret:
            secretName: database
            optional: true
            items: [{key: ca.pem, path: ca.pem}]
---
apiVersion: v1
kind: Service
metadata:
  name: registry
  annotations: {external-dns.alpha.kubernetes.io/hostname: registry.contest.example.org}
spec:
  type: LoadBalancer
  # Keeps each caller's address, by which calls are limited.
  externalTrafficPolicy: Local
