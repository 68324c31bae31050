package yard;

public class DiskStore implements Store {}
