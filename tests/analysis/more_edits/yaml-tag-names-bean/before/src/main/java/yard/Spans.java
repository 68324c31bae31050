package yard;

class Spans {
    static int minutes(String text) {
        int amount = Integer.parseInt(text.substring(0, text.length() - 1));
        return amount * factor(text.charAt(text.length() - 1));
    }

    private static int factor(char unit) {
        return unit == 'd' ? 24 * 60 : 1;
    }
}
