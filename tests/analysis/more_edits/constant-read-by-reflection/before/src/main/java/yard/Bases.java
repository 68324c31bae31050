package yard;

public class Bases { public static final int GATE = 20; }
