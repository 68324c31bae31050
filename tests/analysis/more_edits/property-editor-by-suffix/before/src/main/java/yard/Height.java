package yard;

public record Height(int centimetres) {
}
