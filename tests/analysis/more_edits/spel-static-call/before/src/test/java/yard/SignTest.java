package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

class SignTest {
    @Test
    void holds() {
        try (var context = new AnnotationConfigApplicationContext(Sign.class)) {
            assertEquals("45 spaces", context.getBean(Sign.class).text());
        }
    }
}
