package ledger;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArgumentsTest {
    @BeforeEach void prepare() { Sums.setUp(); }

    @ParameterizedTest @MethodSource("ledger.Amounts#all") void takes(int amount) {}
}

class Amounts {
    static IntStream all() { return IntStream.of(Sums.argument()); }
}
