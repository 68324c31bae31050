package yard;

import java.io.IOException;

public class Branding {
    public static String title() throws IOException {
        try (var in = Branding.class.getResourceAsStream("/brand.txt")) {
            return new String(in.readAllBytes()).strip();
        }
    }
}
