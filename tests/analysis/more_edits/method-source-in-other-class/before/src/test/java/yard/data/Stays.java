package yard.data;

import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import yard.Opening;

public class Stays {
    static Stream<Arguments> priced() {
        return Stream.of(Arguments.of(1, 3), Arguments.of(Opening.hoursPerDay(), 48));
    }
}
