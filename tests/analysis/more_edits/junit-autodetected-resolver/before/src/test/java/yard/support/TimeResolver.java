package yard.support;

import java.time.LocalTime;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

public class TimeResolver extends TypeBasedParameterResolver<LocalTime> {
    @Override
    public LocalTime resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return Times.morning();
    }
}
