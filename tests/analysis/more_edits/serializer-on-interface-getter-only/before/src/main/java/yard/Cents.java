package yard;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;

public class Cents extends JsonSerializer<Integer> { public void serialize(Integer v, JsonGenerator g, SerializerProvider p) throws IOException { g.writeNumber(v); } }
