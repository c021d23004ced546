<configuration>
  <!-- Standard output is kept for reports. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <root level="${PLESIO_LOG_LEVEL:-WARN}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
