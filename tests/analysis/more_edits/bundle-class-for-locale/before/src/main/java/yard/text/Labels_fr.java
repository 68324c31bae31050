package yard.text;

import java.util.ListResourceBundle;

public class Labels_fr extends ListResourceBundle {
    @Override
    protected Object[][] getContents() {
        return Rows.single("welcome", French.exclaim("Bienvenue"));
    }
}
