package yard;

public class Bolt implements Part { public int size() { return 1; } }
