package yard;

import java.io.StringReader;
import javax.xml.bind.*;

public class Inbox {
    public static String summary(String xml) throws JAXBException {
        return JAXBContext.newInstance("yard.messages").createUnmarshaller().unmarshal(new StringReader(xml)).toString();
    }
}
