package yard;

import static org.junit.jupiter.api.Assertions.*;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals("{\"version\":1}", new ObjectMapper().writeValueAsString(new Ticket()));
    }
}
