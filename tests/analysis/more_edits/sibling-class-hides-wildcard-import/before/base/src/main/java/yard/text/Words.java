package yard.text;

public class Words {
    public static String clean(String word) {
        return word.strip();
    }
}
