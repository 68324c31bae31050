package yard;

import java.util.Locale;
import java.util.ResourceBundle;

public class Greeter {
    public String welcome(Locale locale) {
        return ResourceBundle.getBundle("yard.text.Labels", locale).getString("welcome");
    }
}
