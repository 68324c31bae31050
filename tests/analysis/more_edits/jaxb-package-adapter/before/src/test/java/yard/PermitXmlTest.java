package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.StringReader;
import javax.xml.bind.JAXB;
import org.junit.jupiter.api.Test;

class PermitXmlTest {
    @Test
    void holds() {
        Permit permit = JAXB.unmarshal(new StringReader("<permit><expires>03/04/2031</expires></permit>"), Permit.class);
        assertEquals(4, permit.expires.getMonthValue());
    }
}
