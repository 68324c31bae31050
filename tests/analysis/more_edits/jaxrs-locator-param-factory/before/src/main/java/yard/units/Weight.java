package yard.units;

public record Weight(int kilos) {
    public static Weight fromString(String text) {
        return new Weight(Tons.toKilos(Integer.parseInt(text.replace("t", ""))));
    }
}
