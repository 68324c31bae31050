package yard;

public class Machine {}
