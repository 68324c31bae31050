package yard;

public class Codes { public static final int SHUT = Bases.GATE + 1; }
