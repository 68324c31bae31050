package yard;

import java.time.Duration;

public record Shifts(int count) {
    public Duration toDuration() {
        return Duration.ofHours(Rota.hours(count));
    }
}
