package yard;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HouseRulesTest {
    @Test
    void holds() throws Exception {
        try (Stream<Path> tree = Files.walk(Path.of("src", "main"))) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                assertFalse(Files.readString(file).contains("FIXME"), file.toString());
            }
        }
    }
}
