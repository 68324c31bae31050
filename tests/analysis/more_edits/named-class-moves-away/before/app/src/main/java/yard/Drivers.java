package yard;

public class Drivers {
    public static Object load() throws Exception { return Class.forName("yard.Driver").getConstructor().newInstance(); }
}
