package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

class DepotShutdownTest {
    @Test
    void holds() {
        var context = new AnnotationConfigApplicationContext(Wiring.class);
        var paper = context.getBean(StringWriter.class);
        context.close();
        assertEquals("parked", paper.toString());
    }
}
