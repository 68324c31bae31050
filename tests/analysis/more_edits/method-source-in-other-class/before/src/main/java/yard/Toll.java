package yard;

public class Toll {
    public static int forHours(int hours) {
        return hours * 3;
    }
}
