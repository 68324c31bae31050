package yard.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

public final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper().registerModule(new PublicView());

    public static String write(Object value) throws IOException {
        return MAPPER.writeValueAsString(value);
    }
}
