package yard;

import lombok.Builder;

@Builder(toBuilder = true)
public class Slot { @Builder.ObtainVia(method = "next") int bay; int next() { return bay; } }
