package yard;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertNull(Copies.of(new Slot(3)).note);
    }
}
