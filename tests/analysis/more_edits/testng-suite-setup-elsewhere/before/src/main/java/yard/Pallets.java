package yard;

public class Pallets {
    public static int units(int pallets) {
        return pallets * 48;
    }
}
