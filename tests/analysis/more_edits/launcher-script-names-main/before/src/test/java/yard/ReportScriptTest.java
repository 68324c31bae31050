package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ReportScriptTest {
    @Test
    void holds() throws Exception {
        var command = new ProcessBuilder("sh", "bin/report.sh", "a").redirectErrorStream(true);
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        assertEquals("1 crates", new String(command.start().getInputStream().readAllBytes()).strip());
    }
}
