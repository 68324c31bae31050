package yard.errors;

public class NoSuchSlot extends Refusal {
}
