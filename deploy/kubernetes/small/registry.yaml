apiVersion: apps/v1
kind: Deployment
metadata:
  name: registry
spec:
  # Only one registry may have the file open.
  strategy: {type: Recreate}
  template:
    spec:
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: registry
          env:
            - {name: DARKFOREST_DATABASE, value: /data/registry.db}
            - {name: SQLITE_TMPDIR, value: /data}
          volumeMounts:
            - {name: database, mountPath: /data}
      volumes:
        - name: database
          persistentVolumeClaim: {claimName: database}
