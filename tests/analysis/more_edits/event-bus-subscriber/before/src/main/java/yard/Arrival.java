package yard;

public record Arrival(int axles) {
}
