package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import yard.text.Words;

class WordsTest {
    @Test
    void holds() throws Exception {
        assertEquals("a", Words.clean(" a"));
    }
}
