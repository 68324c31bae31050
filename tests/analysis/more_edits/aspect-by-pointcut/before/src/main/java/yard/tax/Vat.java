package yard.tax;

class Vat {
    static int gross(int net) {
        return net + net * 20 / 100;
    }
}
