package yard;

public class Versions { public static final long WIRE = 1; }
