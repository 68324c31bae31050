package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FormsTest {
    @Test
    void holds() {
        assertEquals(250, Forms.read(Height.class, "2,5").centimetres());
    }
}
