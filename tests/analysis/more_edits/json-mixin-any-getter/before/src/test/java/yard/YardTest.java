package yard;

import com.fasterxml.jackson.databind.ObjectMapper;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals("{\"bay\":1}", new ObjectMapper().registerModule(new Mixes()).writeValueAsString(new Slot()));
    }
}
