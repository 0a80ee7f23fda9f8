<!-- The image's logging. The command logs plain text, through a library that starts faster. -->
<configuration>
  <appender name="json" class="ch.qos.logback.core.ConsoleAppender">
    <encoder class="net.logstash.logback.encoder.LogstashEncoder"/>
  </appender>
  <logger name="com.zaxxer.hikari" level="off"/>
  <!-- HBase's client logs row keys. -->
  <logger name="org.apache.hadoop" level="off"/>
  <logger name="org.apache.hbase" level="off"/>
  <root level="info">
    <appender-ref ref="json"/>
  </root>
</configuration>
