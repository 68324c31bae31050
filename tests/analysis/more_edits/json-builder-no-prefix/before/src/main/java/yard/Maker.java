package yard;

import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;

@JsonPOJOBuilder(withPrefix = "")
public class Maker { int b; public Maker bay(int n) { b = n; return this; } public Slot build() { Slot s = new Slot(); s.n = b; return s; } }
