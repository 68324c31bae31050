<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>yard</groupId><artifactId>yard</artifactId><version>1</version></parent>
  <artifactId>app</artifactId>
  <dependencies>
    <dependency><groupId>yard</groupId><artifactId>core</artifactId><version>1</version></dependency>
  </dependencies>
</project>
