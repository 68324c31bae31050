package yard;

import java.time.LocalDate;
import javax.xml.bind.annotation.XmlRootElement;

@XmlRootElement
public class Permit {
    public LocalDate expires;
}
