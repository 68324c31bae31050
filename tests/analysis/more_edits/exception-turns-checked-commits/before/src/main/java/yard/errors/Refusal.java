package yard.errors;

public abstract class Refusal extends RuntimeException {
}
