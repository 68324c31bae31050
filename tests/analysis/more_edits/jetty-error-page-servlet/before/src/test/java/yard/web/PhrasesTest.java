package yard.web;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PhrasesTest {
    @Test
    void holds() throws Exception {
        assertTrue(Phrases.missing("/a").endsWith("/a"));
    }
}
