package pay.base;

public class Register {
    public void open(Object key) {}
    void open(String key) {}
    private void open(CharSequence key) {}
    public void close(Object key) {}
    protected void close(String key) {}
}
