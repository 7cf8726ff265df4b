# A bot is sent to the very pod that has its match, as match-N.contest.example.org. One wildcard
# record leads all those names here, and nginx passes each call on by its name: see router.conf.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
spec:
  replicas: 2
  minReadySeconds: 30
  selector:
    matchLabels: {app: router}
  template:
    metadata:
      labels: {app: router}
    spec:
      automountServiceAccountToken: false
      # A pod that is told to stop keeps its streams until their matches end, for up to this long.
      terminationGracePeriodSeconds: 600
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: router}
      containers:
        - name: router
          image: darkforest
          command: [sh, -ec]
          args:
            - |
              # nginx does not read resolv.conf.
              awk '$1 == "nameserver" && !n++ { print "resolver", ($2 ~ /:/ ? "[" $2 "]" : $2), "valid=1s;" }
                   $1 == "search" { print "set $namespace_domain", $2 ";" }' \
                /etc/resolv.conf >/var/lib/nginx/cluster.conf
              nginx -e stderr -c /router/router.conf &
              # On SIGTERM nginx would cut its streams, and on SIGQUIT it lets them end.
              trap 'kill -QUIT $!; wait $!; exit $?' TERM
              wait $!
          ports:
            - {name: grpc, containerPort: 7411}
          readinessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 2
          # A load balancer sends new callers here until its health check has failed.
          lifecycle:
            preStop:
              exec: {command: [sleep, "20"]}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: router, mountPath: /router, readOnly: true}
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: scratch, mountPath: /var/lib/nginx}
      volumes:
        - name: router
          configMap: {name: router}
        - name: tls
          secret: {secretName: tls}
        - name: scratch
          emptyDir: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: router
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: router}
---
apiVersion: v1
kind: Service
metadata:
  name: router
  annotations: {external-dns.alpha.kubernetes.io/hostname: "*.contest.example.org"}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app: router}
  ports:
    - {name: grpc, port: 7411, targetPort: grpc}
---
# Gives each match pod its name in the cluster's DNS.
apiVersion: v1
kind: Service
metadata:
  name: match
spec:
  clusterIP: None
  # A pod claims matches as soon as it starts, before any probe has seen it.
  publishNotReadyAddresses: true
  selector: {app: match}
  ports:
    - {name: grpc, port: 7411, targetPort: grpc}
