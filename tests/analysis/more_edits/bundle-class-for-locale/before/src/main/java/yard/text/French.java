package yard.text;

class French {
    static String exclaim(String text) {
        return text + " !";
    }
}
