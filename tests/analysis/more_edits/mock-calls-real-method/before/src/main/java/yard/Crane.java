package yard;

public class Crane { public int lift() { return 1; } }
