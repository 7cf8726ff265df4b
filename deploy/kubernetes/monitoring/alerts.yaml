groups:
  - name: darkforest
    rules:
      - alert: DarkforestNoRegistry
        expr: absent(darkforest_database_up)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No registry is being scraped. If none is running, every match is paused.
      - alert: DarkforestNoMatchService
        expr: absent(darkforest_matches)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No match service is being scraped. If none is running, no match is played.
      - alert: DarkforestDatabaseDown
        expr: darkforest_database_up == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database."
      - alert: DarkforestCommitsFailing
        expr: rate(darkforest_commit_failures_total[2m]) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Commits keep failing. Check the database's disk.
      - alert: DarkforestLogFault
        expr: darkforest_log_faults_total > 0
        labels: {severity: critical}
        annotations:
          summary: A season's log or snapshot was found damaged or rewound. Read the registry's log, and then restart it.
      - alert: DarkforestHeartbeatMissing
        expr: time() - max(darkforest_last_heartbeat_timestamp_seconds) > 180
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: The heartbeat has stopped, so a quiet season publishes its lapses late.
      - alert: DarkforestCommitsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(darkforest_commit_seconds_bucket[5m]))) > 0.2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Commits take over 200 ms, and every tick waits for one.
      - alert: DarkforestTicksLate
        expr: histogram_quantile(0.99, sum by (le, instance) (rate(darkforest_tick_lateness_seconds_bucket[5m]))) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} closes ticks over 50 ms late. Give it CPU, or add a replica."
      - alert: DarkforestHostsFailing
        # The second part sees what a new registry counted before it was first scraped.
        expr: >-
          sum(increase(darkforest_lease_takeovers_total[15m]) > 0
          or (darkforest_lease_takeovers_total > 0 unless darkforest_lease_takeovers_total offset 15m))
        labels: {severity: warning}
        annotations:
          summary: A match service died or froze while it held matches.
      - alert: DarkforestBotsCannotConnect
        expr: darkforest_seats{state="absent"} > 5 and ignoring (state) darkforest_seats{state="connected"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No bot reaches {{ $labels.instance }}. Check the address that it advertises."
      - alert: DarkforestNoRunner
        expr: sum(darkforest_matches_awaiting_runner{runner="none"}) > 0 and sum(darkforest_runner_streams) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Matches of submitted bots are paused, since no runner reaches a match service.
