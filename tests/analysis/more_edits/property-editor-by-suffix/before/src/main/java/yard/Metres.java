package yard;

class Metres {
    static int toCentimetres(String text) {
        return (int) Math.round(Double.parseDouble(text.replace(',', '.')) * 100);
    }
}
