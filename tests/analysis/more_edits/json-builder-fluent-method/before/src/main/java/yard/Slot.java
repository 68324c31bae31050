package yard;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;

@JsonDeserialize(builder = Slot.Maker.class)
public class Slot {
    int n;
    @JsonPOJOBuilder(withPrefix = "")
    public static class Maker { int b; public Maker bay(int n) { b = n; return this; } public Slot build() { Slot s = new Slot(); s.n = b; return s; } }
}
