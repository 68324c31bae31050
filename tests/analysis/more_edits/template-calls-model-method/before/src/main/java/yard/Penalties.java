package yard;

class Penalties {
    static int forDays(int days) {
        return Math.min(days * 5, 100);
    }
}
