package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class DeliveryNoteTest {
    @Test
    void holds() throws Exception {
        assertEquals("P1 for Ana;", Views.render(new Note("Ana", List.of(new Parcel("P1")))));
    }
}
