package yard;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;

@JsonDeserialize(builder = Slot.Maker.class)
public class Slot {
    int bay;
    public static class Maker { int b; public Maker withBay(int n) { b = n; return this; } public Slot build() { Slot s = new Slot(); s.bay = b; return s; } }
}
