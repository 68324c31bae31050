package yard;

public abstract class Coded {
    String code;

    protected Object readResolve() {
        code = Legacy.upgrade(code);
        return this;
    }
}
