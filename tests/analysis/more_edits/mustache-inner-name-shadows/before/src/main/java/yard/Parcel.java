package yard;

public record Parcel(String id) {
    public boolean isReturn() {
        return id.startsWith("R");
    }
}
