package yard.xsl;

class Padding {
    static String zeros(String digits) {
        return "0".repeat(Math.max(0, 3 - digits.length())) + digits;
    }
}
