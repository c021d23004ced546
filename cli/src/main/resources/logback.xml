<configuration>
  <include resource="dev/plesio/cli/log-${PLESIO_LOG_FORMAT:-text}.xml"/>

  <!-- What operators have ordered. -->
  <logger name="dev.plesio.server.admin" level="INFO"/>

  <!-- It warns of every link that closes, also when a node leaves in good order. The cluster reports real losses. -->
  <logger name="org.apache.pekko.stream.Materializer" level="${PLESIO_LOG_LEVEL:-ERROR}"/>

  <!-- It warns when it must wait a second for a node that is still starting. If the wait goes on, it logs errors. -->
  <logger name="org.apache.pekko.cluster.sharding.DDataShardCoordinator" level="${PLESIO_LOG_LEVEL:-ERROR}"/>

  <!-- It warns ten times a second while a coordinator moves. The cluster has reported the cause by then. -->
  <logger name="org.apache.pekko.cluster.sharding.ShardRegion" level="${PLESIO_LOG_LEVEL:-ERROR}"/>

  <!-- It warns of each broken connection, with advice that does not fit an outage. The store names the cause once. -->
  <logger name="com.zaxxer.hikari" level="${PLESIO_LOG_LEVEL:-ERROR}"/>

  <root level="${PLESIO_LOG_LEVEL:-WARN}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
