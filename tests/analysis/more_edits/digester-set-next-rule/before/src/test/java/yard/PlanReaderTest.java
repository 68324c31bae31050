package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PlanReaderTest {
    @Test
    void holds() throws Exception {
        assertEquals(5, new PlanReader().read("<plan><lane metres='30'/></plan>").spaces());
    }
}
