package ledger;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class OuterTest {
    @Test void outer() {}

    @Nested class Middle {
        @Test void middle() {}

        @Nested class Inner {
            @Test void inner() { Sums.nested(); }
        }
    }
}
