package ledger;

import org.junit.jupiter.api.Test;

class PlainTest {
    @Test void plain() { Sums.plain(); }
    @Test void everywhere() { Sums.everywhere(); }
}
