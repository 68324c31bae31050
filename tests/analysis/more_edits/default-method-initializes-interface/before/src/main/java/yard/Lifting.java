package yard;

public interface Lifting {
    String KIND = Kinds.register("lifting");
    int reach();

    @Deprecated
    default int range() {
        return reach();
    }
}
