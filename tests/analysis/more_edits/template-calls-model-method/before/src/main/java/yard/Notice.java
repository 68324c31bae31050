package yard;

import freemarker.template.Configuration;
import java.io.StringWriter;
import java.util.Map;

public class Notice {
    public String render(int daysLate) throws Exception {
        Configuration config = new Configuration(Configuration.VERSION_2_3_23);
        config.setClassForTemplateLoading(Notice.class, "/mail");
        StringWriter out = new StringWriter();
        config.getTemplate("notice.ftl").process(Map.of("account", new Account(daysLate)), out);
        return out.toString();
    }
}
