package yard;

public class Codes {
    public static String withCheckDigit(int code) {
        return code + "-" + check(code);
    }

    private static int check(int code) {
        return code % 7;
    }
}
