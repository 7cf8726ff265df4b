apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: match
spec:
  # Each needs a Service in match-services.yaml.
  replicas: 3
  template:
    spec:
      # A pod claims matches as soon as it starts, so its load balancer must have found its node by
      # then. minReadySeconds would not do: a rollout of Parallel pods does not wait for it.
      initContainers:
        - name: await-load-balancer
          image: darkforest
          command: [sleep, "30"]
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            limits: {memory: 16Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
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
