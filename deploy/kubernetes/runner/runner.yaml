apiVersion: apps/v1
kind: Deployment
metadata:
  name: runner
spec:
  replicas: 1
  selector:
    matchLabels: {app: runner}
  template:
    metadata:
      labels: {app: runner}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pod's users are nobody on its node.
      hostUsers: false
      securityContext:
        runAsNonRoot: true
        # The default profiles forbid the namespaces and mounts that a sandbox is made of. Each bot
        # gets a stricter filter of its own.
        seccompProfile: {type: Unconfined}
        appArmorProfile: {type: Unconfined}
      # A kernel bug is beyond the sandbox, so runners keep off the nodes that have the database's
      # password. For a public contest, give them nodes of their own.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                namespaces: [darkforest]
                labelSelector:
                  matchLabels: {app: registry}
      containers:
        - name: runner
          image: darkforest-runner
          command: [darkforest, runner]
          args:
            - --ops-listen=0.0.0.0:9090
            - --log-format=json
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: DARKFOREST_RUNNER_TOKEN
              valueFrom:
                secretKeyRef: {name: runner, key: token}
          ports:
            - {name: ops, containerPort: 9090}
          startupProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 2
          # A runner takes only as many bots as fit in three quarters of its memory limit.
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            # The kernel gives a sandbox a /proc of its own only if none of the pod's is masked.
            procMount: Unmasked
