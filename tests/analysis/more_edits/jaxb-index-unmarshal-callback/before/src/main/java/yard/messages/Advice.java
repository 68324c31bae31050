package yard.messages;

import javax.xml.bind.Unmarshaller;
import javax.xml.bind.annotation.*;

@XmlRootElement
public class Advice {
    @XmlAttribute public String port;

    void afterUnmarshal(Unmarshaller reader, Object parent) {
        port = Ports.code(port);
    }

    @Override
    public String toString() {
        return "due at " + port;
    }
}
