package yard;

import static org.junit.Assert.*;

import org.junit.Test;

public class PlainTest {
    @Test
    public void holds() throws Exception {
        assertTrue(1 < 2);
    }
}
