package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LinksTest {
    @Test
    void holds() {
        assertEquals("/search?plate=AB12", Links.of(Pages.class).search("AB12"));
    }
}
