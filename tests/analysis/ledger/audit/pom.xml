<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>ledger</groupId><artifactId>ledger</artifactId><version>1</version><relativePath>../pom.xml</relativePath></parent>
  <artifactId>audit</artifactId>
  <dependencies>
    <dependency><groupId>ledger</groupId><artifactId>core</artifactId><version>1</version></dependency>
    <dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>6.x</version><scope>test</scope></dependency>
  </dependencies>
</project>
