package yard;

class Zones {
    static int distance(String zone) {
        return zone.equals("north") ? 4 : 1;
    }
}
