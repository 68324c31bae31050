package yard;

public class V2 { public static final String P = "/new"; }
