<Configuration>
  <Appenders>
    <File name="file" fileName="target/journal.log" append="false">
      <PatternLayout pattern="${site:harbour} %m%n"/>
    </File>
  </Appenders>
  <Loggers>
    <Root level="info"><AppenderRef ref="file"/></Root>
  </Loggers>
</Configuration>
