package yard;

class Rota {
    static int hours(int shifts) {
        return shifts * 8;
    }
}
