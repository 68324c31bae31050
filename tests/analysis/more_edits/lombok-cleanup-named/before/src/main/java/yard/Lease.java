package yard;

public class Lease { static int open; public void release() { open--; } }
