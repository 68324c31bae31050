package yard;

public class Paths { public static final String BAYS = "/bays"; }
