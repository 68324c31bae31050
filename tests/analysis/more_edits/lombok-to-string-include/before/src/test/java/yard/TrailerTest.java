package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TrailerTest {
    @Test
    void holds() {
        assertEquals("towing Trailer(id=6789)", "towing " + Trailer.of("123456789"));
    }
}
