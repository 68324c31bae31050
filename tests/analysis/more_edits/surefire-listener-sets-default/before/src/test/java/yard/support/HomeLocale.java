package yard.support;

import java.util.Locale;
import org.junit.runner.Description;
import org.junit.runner.notification.RunListener;
import yard.Region;

public class HomeLocale extends RunListener {
    @Override
    public void testRunStarted(Description run) {
        Locale.setDefault(Region.home());
    }
}
