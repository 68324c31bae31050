package yard;

import java.util.HashMap;
import java.util.Map;
import org.springframework.core.convert.support.DefaultConversionService;

public class Settings {
    private final Map<String, Object> values = new HashMap<>();

    public Settings put(String key, Object value) {
        values.put(key, value);
        return this;
    }

    public <T> T get(String key, Class<T> type) {
        return new DefaultConversionService().convert(values.get(key), type);
    }
}
