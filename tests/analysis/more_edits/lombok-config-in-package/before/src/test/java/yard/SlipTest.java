package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import yard.papers.Slip;

class SlipTest {
    @Test
    void holds() throws Exception {
        assertEquals("Slip(plate=AB1, bay=4)", String.valueOf(new Slip("AB1", 4)));
    }
}
