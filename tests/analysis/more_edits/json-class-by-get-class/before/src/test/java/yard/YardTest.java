package yard;

import com.fasterxml.jackson.databind.ObjectMapper;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        Slot s = new Slot(3);
        assertEquals(1, new ObjectMapper().readValue(new ObjectMapper().writeValueAsString(s), s.getClass()).made);
    }
}
