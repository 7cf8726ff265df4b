# The runners' own, so that the database's secret and the other tokens are out of their reach.
apiVersion: v1
kind: Namespace
metadata:
  name: darkforest-runner
  labels:
    # No stricter level allows the three settings that the sandbox needs: see runner.yaml.
    pod-security.kubernetes.io/enforce: privileged
    # Production's network policy lets this namespace in.
    darkforest-trusted: "true"
