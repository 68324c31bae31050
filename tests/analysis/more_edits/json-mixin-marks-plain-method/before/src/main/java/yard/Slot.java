package yard;

public class Slot { public int total() { return 1; } }
