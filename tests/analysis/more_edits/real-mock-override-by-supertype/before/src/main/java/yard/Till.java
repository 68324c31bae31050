package yard;

public class Till { public static int of(Rate r) { return r.total(); } }
