package yard;

import static yard.V1.P;

public class Paths { public static final String OLD = P; }
