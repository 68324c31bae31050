package yard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class NoticeTest {
    @Test
    void holds() throws Exception {
        assertTrue(new Notice().render(10).contains("Next week: 85"));
    }
}
