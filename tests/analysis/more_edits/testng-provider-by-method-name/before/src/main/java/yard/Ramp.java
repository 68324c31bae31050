package yard;

public class Ramp {
    public static boolean takes(int tons) {
        return tons <= 12;
    }
}
