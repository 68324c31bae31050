package yard.goods;

public class Diesel extends Fuel {
}
