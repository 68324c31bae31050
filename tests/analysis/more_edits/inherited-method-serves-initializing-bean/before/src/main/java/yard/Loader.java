package yard;

public class Loader { public int rows; public void afterPropertiesSet() { rows = 3; } }
