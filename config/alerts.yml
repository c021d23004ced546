# Alert rules for Prometheus. They expect the nodes in a job named "plesio"; docs/operating.md shows how to configure it.
groups:
  - name: plesio
    rules:
      - alert: PlesioNodeDown
        expr: up{job="plesio"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: The other nodes have taken over its players. Restart it, and read its log for the cause.

      - alert: PlesioNodeNotReady
        expr: plesio_ready == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is running, but accepts no clients"
          description: It is still joining or leaving the cluster, cannot reach the store, or is waiting for one of the game's hooks.

      - alert: PlesioStoreAway
        expr: plesio_store_available == 0 or rate(plesio_store_retries_total[1m]) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the store"
          description: Play continues, but nothing is saved, nobody can log in, and no lost node is replaced.

      - alert: PlesioStoreWentBack
        expr: time() - plesio_store_last_rollback_timestamp_seconds < 3600
        labels: { severity: critical }
        annotations:
          summary: "The store of {{ $labels.instance }} has lost transactions that it had confirmed"
          description: A lagging standby was promoted, or a backup was restored. The nodes have reloaded what is left.

      - alert: PlesioSavesLost
        expr: plesio_saves_lost_total > 0 unless plesio_saves_lost_total == plesio_saves_lost_total offset 1h
        labels: { severity: warning }
        annotations:
          summary: "Saves reached the store too late through {{ $labels.instance }}"
          description: The log names the characters, groups and zones, which have been loaded from older saves.

      - alert: PlesioZonesStalled
        expr: plesio_stalled_zones > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} zones on {{ $labels.instance }} are over a second behind"
          description: Their players cannot act. If a rule is at fault, the log names it. The console shows the zones.

      - alert: PlesioTicksLate
        expr: rate(plesio_late_ticks_total[5m]) / rate(plesio_ticks_total[5m]) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the ticks on {{ $labels.instance }} are late"
          description: The node lacks CPU, or a rule is slow. The log names a slow rule, and the console shows its zone.

      # Raise the bound if view.latency-target is above its default.
      - alert: PlesioLatencyHigh
        expr: histogram_quantile(0.99, rate(plesio_latency_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Updates take {{ $value | humanizeDuration }} (p99) to be sent to the clients of {{ $labels.instance }}"
          description: Its gateway threads, or the zones that they subscribe to, are behind.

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
          summary: "{{ $labels.instance }} is {{ $labels.reason }}, and refuses logins"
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
          summary: "Zones or players failed to migrate from {{ $labels.instance }}"
          description: The store was too slow, so they restarted as after a crash, and lost their unsaved state.

      - alert: PlesioRulesFail
        expr: rate(plesio_rules_failed_total[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The game's code keeps throwing on {{ $labels.instance }}"
          description: The log names the rule.

      - alert: PlesioRuleStuck
        expr: plesio_stuck_rules > 0
        labels: { severity: critical }
        annotations:
          summary: "A rule on {{ $labels.instance }} cannot be stopped"
          description: The log has its stack. Restart the node; the others have suspended the rule.

      - alert: PlesioRulesStopped
        expr: increase(plesio_rules_stopped_total[10m]) + increase(plesio_rules_skipped_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "A rule on {{ $labels.instance }} was stopped, or is suspended"
          description: It looped, blocked or took too much memory. The log names it, with its entity and its stack.

      - alert: PlesioRulesAtLimit
        expr: >-
          increase(plesio_groups_refused_total[10m]) + increase(plesio_spawns_refused_total[10m])
          + increase(plesio_patches_refused_total[10m]) + increase(plesio_calls_refused_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Rules on {{ $labels.instance }} ask for more groups, NPCs, doors or calls than it allows"
          description: The log names the rule.

      - alert: PlesioHeapNearlyFull
        expr: jvm_gc_live_data_size_bytes{job="plesio"} / jvm_gc_max_data_size_bytes{job="plesio"} > 0.85
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the heap of {{ $labels.instance }} is still in use after garbage collection"
          description: A node that runs out of memory exits. Raise -Xmx in JAVA_OPTS, or add a node.

      - alert: PlesioFilesNearlyExhausted
        expr: process_files_open_files{job="plesio"} / process_files_max_files{job="plesio"} > 0.9
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its file descriptors"
          description: Each client needs one. Raise ulimit -n.
