package yard.logs;

import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.config.plugins.Plugin;
import org.apache.logging.log4j.core.lookup.*;

@Plugin(name = "site", category = StrLookup.CATEGORY)
public class SiteLookup extends AbstractLookup {
    @Override
    public String lookup(LogEvent event, String key) {
        return Sites.tag(key);
    }
}
