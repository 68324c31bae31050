<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>ledger</groupId><artifactId>ledger</artifactId><version>1</version><relativePath>../pom.xml</relativePath></parent>
  <artifactId>core</artifactId>
  <dependencies>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-engine</artifactId><version>debian</version><scope>test</scope></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-params</artifactId><version>debian</version><scope>test</scope></dependency>
  </dependencies>
</project>
