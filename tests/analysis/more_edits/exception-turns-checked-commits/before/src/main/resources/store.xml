<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xmlns:tx="http://www.springframework.org/schema/tx"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://www.springframework.org/schema/tx http://www.springframework.org/schema/tx/spring-tx.xsd">
  <tx:annotation-driven/>
  <bean id="source" class="org.springframework.jdbc.datasource.SingleConnectionDataSource">
    <property name="driverClassName" value="org.h2.Driver"/>
    <property name="url" value="jdbc:h2:mem:;INIT=create table booking(slot int)"/>
    <property name="suppressClose" value="true"/>
  </bean>
  <bean id="transactionManager" class="org.springframework.jdbc.datasource.DataSourceTransactionManager">
    <constructor-arg ref="source"/>
  </bean>
  <bean class="yard.SqlBookings">
    <constructor-arg>
      <bean class="org.springframework.jdbc.core.JdbcTemplate"><constructor-arg ref="source"/></bean>
    </constructor-arg>
  </bean>
</beans>
