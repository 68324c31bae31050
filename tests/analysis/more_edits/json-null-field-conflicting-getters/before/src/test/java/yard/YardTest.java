package yard;

import com.fasterxml.jackson.databind.ObjectMapper;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals("{\"slot\":null}", new ObjectMapper().writeValueAsString(new Plan()));
    }
}
