package yard;

public class Slot implements Priced { public Integer getFee() { return 1; } }
