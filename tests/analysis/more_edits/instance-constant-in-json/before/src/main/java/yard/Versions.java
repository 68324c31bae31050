package yard;

public class Versions { public static final int WIRE = 1; }
