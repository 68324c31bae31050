package yard;

class CoreTest {
    @org.junit.jupiter.api.Test
    void holds() {
        new org.springframework.context.annotation.AnnotationConfigApplicationContext("yard.app").getBean("desk");
    }
}
