package ledger;

/** Each method is reached by tests of another kind. */
public class Sums {
    public static int plain() { return 1; }
    public static int nested() { return 2; }
    public static int inherited() { return 3; }
    public static int composed() { return 4; }
    public static int argument() { return 5; }
    public static int setUp() { return 6; }
    public static int inStaticClass() { return 7; }
    public static int everywhere() { return 8; }
    public static int old() { return 9; }
    public static int audited() { return 10; }
    public static int untested() { return 11; }
}
