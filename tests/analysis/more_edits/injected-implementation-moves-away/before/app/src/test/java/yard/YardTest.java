package yard;

import static org.junit.jupiter.api.Assertions.*;

import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals(1, new AnnotationConfigApplicationContext("yard.app").getBean(yard.app.Desk.class).size());
    }
}
