package yard;

import com.thoughtworks.xstream.XStream;
import com.thoughtworks.xstream.io.xml.DomDriver;

public class Archive {
    private static final XStream XML = new XStream(new DomDriver());

    static {
        XML.allowTypesByWildcard(new String[] {"yard.**"});
        XML.alias("order", Order.class);
    }

    @SuppressWarnings("unchecked")
    public static <T> T read(String text) {
        return (T) XML.fromXML(text);
    }
}
