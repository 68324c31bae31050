package yard;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import yard.events.Event;

public class Replay {
    public static int stock(InputStream log) throws IOException {
        return Arrays.stream(new ObjectMapper().readValue(log, Event[].class)).mapToInt(Event::change).sum();
    }
}
