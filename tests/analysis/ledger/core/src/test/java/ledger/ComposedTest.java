package ledger;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;

class ComposedTest {
    @Test @Retention(RetentionPolicy.RUNTIME) @interface Quick {}

    @Quick void quick() { Sums.composed(); }
}
