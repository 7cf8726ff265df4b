# All that the test changes in the manifests. Its node has one core, which is emulated.
s/cpu: [^,}]+/cpu: 20m/
s/^( *)timeoutSeconds: 5$/\1timeoutSeconds: 600/
s/^( *)periodSeconds: 2$/\1periodSeconds: 10\n\1timeoutSeconds: 120/
s/activeDeadlineSeconds: 50$/activeDeadlineSeconds: 900/
/^kind: Deployment$/,/^spec:$/ s/^spec:$/&\n  progressDeadlineSeconds: 1800/
# These wait for DNS and load balancers, which follow within 5 s here.
s/\[sleep, "[23]0"\]/[sleep, "5"]/
# A pod a minute is much work, so the heartbeat waits until a scenario needs it.
s/^( *)concurrencyPolicy: .*/&\n\1suspend: true/
