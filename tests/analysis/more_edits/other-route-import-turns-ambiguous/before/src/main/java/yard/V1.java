package yard;

public class V1 { public static final String P = "/old"; }
