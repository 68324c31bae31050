package yard;

public class NightRate implements Rate { public int total() { return 2; } }
