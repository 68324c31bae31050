package yard.papers;

import lombok.Value;

@Value
public class Slip {
    String plate;
    int bay;
}
