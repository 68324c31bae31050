package yard;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class PlainTest {
    @Test
    public void holds() throws Exception {
        assertTrue(1 < 2);
    }
}
