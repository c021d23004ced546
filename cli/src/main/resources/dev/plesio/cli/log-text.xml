<included>
  <!-- Standard output is kept for reports. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}%replace( [%X{character_name}#%X{character}]){'^ .#.$', ''}: %msg%n</pattern>
    </encoder>
  </appender>
</included>
