<configuration>
  <appender name="json" class="ch.qos.logback.core.ConsoleAppender">
    <encoder class="net.logstash.logback.encoder.LogstashEncoder"/>
  </appender>
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="error"/>
  <root level="${PENSTOCK_LOG_LEVEL:-info}">
    <appender-ref ref="json"/>
  </root>
</configuration>
