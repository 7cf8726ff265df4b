apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: match
spec:
  replicas: 3
  template:
    spec:
      # A pod claims matches as soon as it starts, so by then the cluster's DNS, which may cache for
      # 30 s, must give the router its new address.
      initContainers:
        - name: await-dns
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
            - --trusted-proxy=$(POD_NETWORK),$(BALANCER_NETWORK)
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --ops-listen=0.0.0.0:9090
            - --log-format=json
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: tls}
