package yard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FleetTest {
    @Test
    void holds() {
        assertThat(Fleet.standard()).extracting("tank.range").containsExactly(160, 400);
    }
}
