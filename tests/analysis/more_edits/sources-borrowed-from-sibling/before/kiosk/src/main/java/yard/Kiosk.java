package yard;

public class Kiosk {
    public String print(int code) {
        return "No. " + Codes.withCheckDigit(code);
    }
}
