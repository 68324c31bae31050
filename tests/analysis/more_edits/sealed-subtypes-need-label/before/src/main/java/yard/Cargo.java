package yard;

public sealed interface Cargo {
    record Bulk(int tons) implements Cargo {
    }

    record Boxed(int count) implements Cargo {
    }
}
