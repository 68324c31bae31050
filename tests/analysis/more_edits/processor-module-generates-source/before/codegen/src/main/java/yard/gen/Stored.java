package yard.gen;

public @interface Stored {
}
