<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd">
  <bean id="docks" class="yard.docks.DockFactory" factory-method="numbered">
    <constructor-arg value="2"/>
  </bean>
</beans>
