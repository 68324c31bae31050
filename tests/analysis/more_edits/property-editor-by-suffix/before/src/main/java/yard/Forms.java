package yard;

import java.beans.PropertyEditor;
import java.beans.PropertyEditorManager;

public class Forms {
    public static <T> T read(Class<T> type, String text) {
        PropertyEditor editor = PropertyEditorManager.findEditor(type);
        editor.setAsText(text);
        return type.cast(editor.getValue());
    }
}
