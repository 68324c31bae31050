package yard;

class Units {
    static String show(int kilos) {
        return kilos + suffix();
    }

    private static String suffix() {
        return "kg";
    }
}
