package yard.plan;

public class Capacity {
    public static int usable(int total) {
        return total - reserved(total);
    }

    static int reserved(int total) {
        return total / 10;
    }
}
