package yard;

public class Receipt {
    public String total(double amount) {
        return String.format("%.2f", amount);
    }
}
