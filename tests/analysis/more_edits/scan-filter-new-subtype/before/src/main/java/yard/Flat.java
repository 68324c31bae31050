package yard;

public class Flat implements Fee { public int due() { return 1; } }
