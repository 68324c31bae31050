package yard;

public class Opening {
    public static int hoursPerDay() {
        return closes() - 6;
    }

    private static int closes() {
        return 22;
    }
}
