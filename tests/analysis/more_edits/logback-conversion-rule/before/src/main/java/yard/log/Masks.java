package yard.log;

class Masks {
    static String digits(String text) {
        return text.replaceAll("[0-9]{8,}", "****");
    }
}
