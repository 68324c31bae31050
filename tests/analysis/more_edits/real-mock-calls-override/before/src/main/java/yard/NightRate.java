package yard;

public class NightRate extends Rate { protected int base() { return 2; } }
