package yard;

class Lanes {
    static String pick(int axles) {
        return heavy(axles) ? "freight" : "cars";
    }

    private static boolean heavy(int axles) {
        return axles > 2;
    }
}
