package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.inject.Inject;
import org.junit.jupiter.api.Test;

class GatesTest extends Injected {
    @Inject Gate east;
    @Inject Gate west;

    @Test
    void holds() {
        east.admit();
        assertEquals(2, west.admit());
    }
}
