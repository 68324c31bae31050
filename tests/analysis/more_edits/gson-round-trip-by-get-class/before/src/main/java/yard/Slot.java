package yard;

public class Slot { int bay; String note; public Slot() {  } public Slot(int b) { bay = b; } }
