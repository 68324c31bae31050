package yard;

import java.util.Map;

public class Slot { public Map<String, Integer> extras() { return Map.of("bay", 1); } }
