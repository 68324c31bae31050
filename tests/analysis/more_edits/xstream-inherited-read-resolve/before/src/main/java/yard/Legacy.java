package yard;

class Legacy {
    static String upgrade(String code) {
        return code.contains("-") ? code : "EU-" + code;
    }
}
