package zoo.food;

public class Pantry {
    public static final Bowl SPARE = null;
    public static class Bowl {
        public void fill() {}
    }
    public static void fetch() {}
}
