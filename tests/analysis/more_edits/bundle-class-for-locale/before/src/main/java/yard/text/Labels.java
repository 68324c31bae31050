package yard.text;

import java.util.ListResourceBundle;

public class Labels extends ListResourceBundle {
    @Override
    protected Object[][] getContents() {
        return Rows.single("welcome", "Welcome");
    }
}
