package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.*;
import java.util.List;
import org.junit.jupiter.api.Test;

class JournalTest {
    @Test
    void holds() throws Exception {
        Journal.arrived("T1");
        assertEquals(List.of("HAR T1 arrived"), Files.readAllLines(Path.of("target/journal.log")));
    }
}
