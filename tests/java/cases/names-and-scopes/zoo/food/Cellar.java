package zoo.food;

public class Cellar {
    public static void fetch() {}
}
