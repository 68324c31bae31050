package yard;

import java.io.IOException;
import org.mozilla.javascript.*;

public class Hooks {
    public static String run(String event) throws IOException {
        Context js = Context.enter();
        try (var in = Hooks.class.getResourceAsStream("/hooks/" + event + ".js")) {
            return Context.toString(js.evaluateString(new ImporterTopLevel(js), new String(in.readAllBytes()), event, 1, null));
        } finally {
            Context.exit();
        }
    }
}
