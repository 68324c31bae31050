package yard;

class Ratios {
    static int percent(int part, int whole) {
        return Math.round(100f * part / whole);
    }
}
