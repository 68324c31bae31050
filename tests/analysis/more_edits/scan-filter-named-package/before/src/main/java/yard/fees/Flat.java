package yard.fees;

public class Flat implements yard.Fee { public int due() { return 1; } }
