package yard;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TollTest {
    @Test
    public void holds() {
        assertEquals(5, Toll.forAxles(2));
    }
}
