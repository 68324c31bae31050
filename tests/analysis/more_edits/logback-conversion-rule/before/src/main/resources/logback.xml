<configuration>
  <conversionRule conversionWord="masked" converterClass="yard.log.MaskingConverter"/>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%masked%n</pattern></encoder>
  </appender>
  <root level="info"><appender-ref ref="out"/></root>
</configuration>
