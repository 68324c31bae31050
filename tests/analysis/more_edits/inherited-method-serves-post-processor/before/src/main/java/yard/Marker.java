package yard;

public class Marker { public Object postProcessAfterInitialization(Object b, String n) { if (b instanceof Gate g) g.n = 1; return b; } }
