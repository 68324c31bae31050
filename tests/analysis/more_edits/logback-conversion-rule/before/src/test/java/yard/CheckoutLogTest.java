package yard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class CheckoutLogTest {
    @Test
    void holds() {
        PrintStream original = System.out;
        var captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true));
        try {
            new Checkout().pay("12345678");
        } finally {
            System.setOut(original);
        }
        assertTrue(captured.toString().contains("paid with ****"));
    }
}
