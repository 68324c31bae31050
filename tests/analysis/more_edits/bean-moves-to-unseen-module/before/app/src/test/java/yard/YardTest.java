package yard;

import static org.junit.jupiter.api.Assertions.*;

import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertTrue(new AnnotationConfigApplicationContext("yard.app").containsBean("desk"));
    }
}
