package yard.xsl;

public class Functions {
    public static String bayLabel(String number) {
        return "B" + Padding.zeros(number);
    }
}
