package yard;

import com.fasterxml.jackson.annotation.JsonProperty;

public final class Slot { @JsonProperty("bay") public int a() { return 1; } public int b() { return 2; } }
