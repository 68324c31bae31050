package yard;

public class Steep { public int due() { return 9; } }
