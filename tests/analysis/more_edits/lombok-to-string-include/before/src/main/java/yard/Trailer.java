package yard;

import lombok.AllArgsConstructor;
import lombok.ToString;

@AllArgsConstructor(staticName = "of")
@ToString(onlyExplicitlyIncluded = true)
public class Trailer {
    private final String serial;

    @ToString.Include(name = "id")
    private String shortSerial() {
        return Serials.tail(serial);
    }
}
