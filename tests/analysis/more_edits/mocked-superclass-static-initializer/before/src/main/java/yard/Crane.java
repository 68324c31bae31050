package yard;

public class Crane extends Machine { public int lift() { return 1; } }
