package yard;

public class Pallet extends Coded {
    int height;
}
