<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The simulation loses workers by the thousand. -->
  <logger name="dev.drover.jobtracker.core" level="OFF"/>
  <root level="INFO">
    <appender-ref ref="out"/>
  </root>
</configuration>
