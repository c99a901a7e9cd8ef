<?xml version="1.0" encoding="UTF-8"?>
<!-- The daemons' logs, in the data folder's logs/. Tasks and drivers log through log4j instead. -->
<configuration>
  <!-- Each daemon keeps its current log and nine earlier ones, 200 MB at most. -->
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${drover.log.dir}/${drover.log.name}.log</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>${drover.log.dir}/${drover.log.name}.log.%i</fileNamePattern>
      <maxIndex>9</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>20MB</maxFileSize>
      <checkIncrement>0</checkIncrement>
    </triggeringPolicy>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%date %-5level [%thread] %logger{0}: %message%n</pattern>
    </encoder>
  </appender>

  <!-- At DEBUG these two would write the headers of calls, and so their tokens. -->
  <logger name="io.grpc" level="WARN"/>
  <logger name="io.netty" level="WARN"/>

  <root level="INFO">
    <appender-ref ref="file"/>
  </root>
</configuration>
