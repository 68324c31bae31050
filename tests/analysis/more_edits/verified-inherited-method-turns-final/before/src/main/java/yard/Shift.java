package yard;

public class Shift { public Shift(Crane crane) {} }
