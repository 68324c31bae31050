package yard;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

public class Site {
    public static int closingHour() throws IOException {
        Properties values = new Properties();
        try (InputStream in = Site.class.getResourceAsStream("/site.properties")) {
            values.load(in);
        }
        return Integer.parseInt(values.getProperty("closes"));
    }
}
