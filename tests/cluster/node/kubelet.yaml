apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
clusterDNS: [10.77.0.1]
clusterDomain: cluster.local
authentication:
  anonymous: {enabled: true}
  webhook: {enabled: false}
authorization: {mode: AlwaysAllow}
evictionHard: {memory.available: 10Mi}
# The rest spare a slow emulator.
runtimeRequestTimeout: 15m
localStorageCapacityIsolation: false
makeIPTablesUtilChains: false
nodeStatusUpdateFrequency: 1m
volumeStatsAggPeriod: 1h
containerLogMonitorInterval: 1h
