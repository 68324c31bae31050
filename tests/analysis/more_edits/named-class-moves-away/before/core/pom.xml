<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>yard</groupId><artifactId>yard</artifactId><version>1</version></parent>
  <artifactId>core</artifactId>
  <dependencies>
  </dependencies>
</project>
