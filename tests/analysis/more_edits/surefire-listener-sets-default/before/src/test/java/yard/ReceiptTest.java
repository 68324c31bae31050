package yard;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class ReceiptTest {
    @Test
    public void printsAComma() {
        assertEquals("4,50", new Receipt().total(4.5));
    }
}
