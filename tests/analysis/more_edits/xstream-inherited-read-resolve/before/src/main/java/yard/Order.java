package yard;

public class Order {
    Pallet pallet;
}
