package yard;

class Serials {
    static String tail(String serial) {
        return serial.substring(Math.max(0, serial.length() - 4));
    }
}
