package yard;

import java.util.Map;
import org.yaml.snakeyaml.Yaml;

public class Settings {
    public static Limit limit(String name) {
        Map<String, Limit> all = new Yaml().load(Settings.class.getResourceAsStream("/limits.yml"));
        return all.get(name);
    }
}
