# Alert rules for Prometheus. They expect the nodes in a job named "plesio"; docs/monitoring.md has its set-up.
groups:
  - name: plesio
    rules:
      - alert: PlesioNodeDown
        expr: up{job="plesio"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: The other nodes have its players. Start it again, and see its log for why it ended.

      - alert: PlesioNodeNotReady
        expr: plesio_ready == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} runs, but takes no clients"
          description: It is still joining or leaving the cluster, or a hook of the game has not returned.

      - alert: PlesioStoreAway
        expr: rate(plesio_store_retries_total[1m]) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the store"
          description: Play goes on, but nothing is saved, nobody logs in, and no lost node is replaced.

      - alert: PlesioTicksLate
        expr: rate(plesio_late_ticks_total[5m]) / rate(plesio_ticks_total[5m]) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the ticks on {{ $labels.instance }} are late"
          description: The node lacks CPU, or a rule is slow. The log names such a rule, and the console the zone.

      # Raise the bound if view.latency-target is above its default.
      - alert: PlesioLatencyHigh
        expr: histogram_quantile(0.99, rate(plesio_latency_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "News waits {{ $value | humanizeDuration }} (p99) for the clients of {{ $labels.instance }}"
          description: Its gateway threads, or the zones that they watch, are behind.

      - alert: PlesioNodeNearlyFull
        expr: plesio_players_connected / plesio_players_limit > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of gateway.max-players"
          description: Add a node.

      - alert: PlesioLoginsRefused
        expr: rate(plesio_logins_refused_total{reason=~"full|overloaded"}[2m]) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is {{ $labels.reason }}, and turns players away"
          description: Add a node.

      - alert: PlesioMessagesDropped
        expr: >-
          increase(plesio_mailbox_overflows_total[5m]) + increase(plesio_loop_overflows_total[5m])
          + increase(plesio_letters_lost_total[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has dropped messages"
          description: A zone, a gateway thread or a recipient was seconds behind.

      - alert: PlesioMovesBroken
        expr: increase(plesio_broken_moves_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Zones or players left {{ $labels.instance }} as in a crash"
          description: The store was too slow for a planned move, so state that is not saved was lost.

      - alert: PlesioRulesFail
        expr: rate(plesio_rules_failed_total[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The game's code keeps throwing on {{ $labels.instance }}"
          description: The log names the rule.

      - alert: PlesioHeapNearlyFull
        expr: jvm_gc_live_data_size_bytes{job="plesio"} / jvm_gc_max_data_size_bytes{job="plesio"} > 0.85
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the heap of {{ $labels.instance }} outlives its collections"
          description: A node that runs out of memory exits. Raise -Xmx in JAVA_OPTS, or add a node.

      - alert: PlesioFilesNearlyExhausted
        expr: process_files_open_files{job="plesio"} / process_files_max_files{job="plesio"} > 0.9
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its file descriptors"
          description: Each client needs one. Raise ulimit -n.
