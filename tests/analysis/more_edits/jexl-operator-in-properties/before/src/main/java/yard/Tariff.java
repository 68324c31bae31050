package yard;

import java.io.IOException;
import java.util.Properties;
import org.apache.commons.jexl2.*;

public class Tariff {
    private final MapContext scope = new MapContext();

    public Tariff() {
        scope.set("rates", new Rates());
    }

    public int price(String rule) throws IOException {
        var rules = new Properties();
        try (var in = Tariff.class.getResourceAsStream("/tariff.properties")) {
            rules.load(in);
        }
        return ((Number) new JexlEngine().createExpression(rules.getProperty(rule)).evaluate(scope)).intValue();
    }
}
