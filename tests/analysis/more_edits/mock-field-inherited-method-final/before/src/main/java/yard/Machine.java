package yard;

public class Machine { public int lift() { return 1; } }
