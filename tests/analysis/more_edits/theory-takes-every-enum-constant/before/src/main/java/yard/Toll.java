package yard;

public class Toll {
    public static int forAxles(int axles) {
        return 5 * (axles - 1);
    }
}
