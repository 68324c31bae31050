package yard.text;

class Rows {
    static Object[][] single(String key, String text) {
        Object[][] rows = new Object[1][2];
        rows[0][0] = key;
        rows[0][1] = text;
        return rows;
    }
}
