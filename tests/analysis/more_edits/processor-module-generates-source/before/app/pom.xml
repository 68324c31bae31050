<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>yard</groupId><artifactId>yard</artifactId><version>1</version></parent>
  <artifactId>app</artifactId>
  <dependencies>
    <dependency><groupId>yard</groupId><artifactId>codegen</artifactId><version>1</version><scope>provided</scope></dependency>
  </dependencies>
</project>
