package yard;

public class FlatService implements Fee { public int due() { return 1; } }
