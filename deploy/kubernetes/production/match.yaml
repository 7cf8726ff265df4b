apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: match
spec:
  # Each needs a Service in match-services.yaml.
  replicas: 3
  template:
    spec:
      containers:
        - name: match
          args:
            - --listen=0.0.0.0:7411
            - --advertise=$(POD_NAME).$(MATCH_DOMAIN):7411
            - --trusted-proxy=$(POD_NETWORK)
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --ops-listen=0.0.0.0:9090
            - --log-format=json
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: tls}
