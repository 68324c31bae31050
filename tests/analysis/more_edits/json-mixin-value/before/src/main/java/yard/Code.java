package yard;

public class Code { public String text() { return "a"; } }
