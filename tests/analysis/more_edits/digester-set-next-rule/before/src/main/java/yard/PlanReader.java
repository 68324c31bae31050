package yard;

import java.io.StringReader;
import org.apache.commons.digester.Digester;

public class PlanReader {
    private final Digester digester = new Digester();

    public PlanReader() {
        child("plan/lane", Plan.Lane.class, "Lane");
    }

    private void child(String path, Class<?> type, String role) {
        digester.addObjectCreate(path, type);
        digester.addSetProperties(path);
        digester.addSetNext(path, "add" + role);
    }

    public Plan read(String xml) throws Exception {
        digester.push(new Plan());
        return (Plan) digester.parse(new StringReader(xml));
    }
}
