package yard.rules;

class Plates {
    static String bare(String plate) {
        return plate.replaceAll("[ -]", "");
    }
}
