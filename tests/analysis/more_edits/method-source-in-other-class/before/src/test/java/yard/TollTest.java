package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TollTest {
    @ParameterizedTest
    @MethodSource("yard.data.Stays#priced")
    void charges(int hours, int price) {
        assertEquals(price, Toll.forHours(hours));
    }
}
