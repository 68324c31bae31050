<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>ledger</groupId><artifactId>ledger</artifactId><version>1</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>bank</artifactId>
  <dependencies>
    <dependency><groupId>ledger</groupId><artifactId>core</artifactId><version>1</version></dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope></dependency>
  </dependencies>
</project>
