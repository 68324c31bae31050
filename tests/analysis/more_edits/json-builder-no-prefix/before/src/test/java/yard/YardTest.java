package yard;

import com.fasterxml.jackson.databind.ObjectMapper;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals(1, new ObjectMapper().readValue("{'bay':1}".replace('\'', '"'), Slot.class).n);
    }
}
