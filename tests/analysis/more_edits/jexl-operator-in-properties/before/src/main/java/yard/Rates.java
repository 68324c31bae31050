package yard;

public class Rates {
    public int get(String zone) {
        return 10 * Zones.distance(zone);
    }
}
