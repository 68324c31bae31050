package yard;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializationContext;
import com.google.gson.JsonSerializer;
import java.lang.reflect.Type;

public class WeightWriter implements JsonSerializer<Weight> {
    @Override
    public JsonElement serialize(Weight weight, Type type, JsonSerializationContext context) {
        return new JsonPrimitive(Units.show(weight.kilos));
    }
}
