package yard.web;

class Phrases {
    static String missing(String path) {
        return "Nothing at " + path;
    }
}
