# A StatefulSet only so that each pod has a name in DNS, by which production's router finds it. It
# keeps nothing.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: match
spec:
  replicas: 1
  serviceName: match
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: match}
  template:
    metadata:
      labels: {app: match}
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
            matchLabels: {app: match}
      containers:
        - name: match
          image: darkforest
          command: [darkforest-match]
          args:
            - --listen=0.0.0.0:7411
            # The brackets are for IPv6, and do no harm to IPv4.
            - --advertise=[$(POD_IP)]:7411
            - --plaintext
            - --ops-listen=0.0.0.0:9090
            - --log-format=json
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: DARKFOREST_HOST_TOKEN
              valueFrom:
                secretKeyRef: {name: tokens, key: host}
          ports:
            - {name: grpc, containerPort: 7411}
            - {name: ops, containerPort: 9090}
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 2
          # No CPU limit, since throttling would make ticks late.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: match
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: match}
