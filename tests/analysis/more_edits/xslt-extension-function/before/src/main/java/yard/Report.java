package yard;

import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

public class Report {
    public static String render(String xml) throws TransformerException {
        StreamSource sheet = new StreamSource(Report.class.getResourceAsStream("report.xsl"));
        StringWriter out = new StringWriter();
        TransformerFactory.newInstance().newTransformer(sheet).transform(new StreamSource(new StringReader(xml)), new StreamResult(out));
        return out.toString();
    }
}
