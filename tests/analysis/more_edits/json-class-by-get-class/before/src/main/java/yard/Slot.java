package yard;

public class Slot { public int bay; transient int made; public Slot() { made = 1; } public Slot(int b) { bay = b; } }
