package yard;

import org.springframework.context.support.ClassPathXmlApplicationContext;

public class Depot {
    public static Object lookUp(String name) {
        try (var context = new ClassPathXmlApplicationContext("classpath*:META-INF/yard/*-beans.xml")) {
            return context.getBean(name);
        }
    }
}
