package yard;

import java.beans.PropertyEditorSupport;

public class HeightEditor extends PropertyEditorSupport {
    @Override
    public void setAsText(String text) {
        setValue(new Height(Metres.toCentimetres(text)));
    }
}
