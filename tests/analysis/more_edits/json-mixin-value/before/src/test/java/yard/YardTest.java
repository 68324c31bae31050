package yard;

import com.fasterxml.jackson.databind.ObjectMapper;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals("\"a\"", new ObjectMapper().addMixIn(Code.class, Mix.class).writeValueAsString(new Code()));
    }
}
