package yard;

public class Paths { public static final String OLD = "/old"; }
