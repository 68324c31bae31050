package ledger;

import org.junit.jupiter.api.Test;

class HolderTest {
    static class Held {
        @Test void held() { Sums.inStaticClass(); }
    }
}
