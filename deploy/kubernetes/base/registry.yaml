apiVersion: apps/v1
kind: Deployment
metadata:
  name: registry
spec:
  replicas: 1
  selector:
    matchLabels: {app: registry}
  template:
    metadata:
      labels: {app: registry}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: registry}
      containers:
        - name: registry
          image: darkforest
          command: [darkforest-registry]
          args:
            - --listen=0.0.0.0:7410
            - --advertise=$(DARKFOREST_REGISTRY)
            - --plaintext
            - --ops-listen=0.0.0.0:9090
            - --log-format=json
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: DARKFOREST_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: tokens, key: admin}
            - name: DARKFOREST_HOST_TOKEN
              valueFrom:
                secretKeyRef: {name: tokens, key: host}
            - name: DARKFOREST_RUNNER_TOKEN
              valueFrom:
                secretKeyRef: {name: runner, key: token, optional: true}
          ports:
            - {name: grpc, containerPort: 7410}
            - {name: ops, containerPort: 9090}
          # The first replica of a new release may have a migration to apply.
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
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: registry
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: registry}
---
apiVersion: v1
kind: Service
metadata:
  name: registry
spec:
  selector: {app: registry}
  ports:
    - {name: grpc, port: 7410, targetPort: grpc}
