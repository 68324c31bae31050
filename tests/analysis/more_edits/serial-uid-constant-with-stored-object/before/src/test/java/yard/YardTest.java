package yard;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        byte[] stored = java.util.Base64.getDecoder().decode("rO0ABXNyAAt5YXJkLlRpY2tldAAAAAAAAAABAgAAeHA=");
        Ticket ticket = (Ticket) new java.io.ObjectInputStream(new java.io.ByteArrayInputStream(stored)).readObject();
        assertNotNull(ticket);
    }
}
