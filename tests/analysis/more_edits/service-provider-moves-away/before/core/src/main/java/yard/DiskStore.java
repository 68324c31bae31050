package yard;

public class DiskStore implements Store { public int size() { return 1; } }
