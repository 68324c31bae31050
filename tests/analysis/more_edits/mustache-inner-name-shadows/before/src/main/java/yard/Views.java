package yard;

import com.github.mustachejava.DefaultMustacheFactory;
import java.io.StringWriter;
import java.util.Locale;

public class Views {
    public static String render(Object view) {
        var out = new StringWriter();
        new DefaultMustacheFactory("views").compile(view.getClass().getSimpleName().toLowerCase(Locale.ROOT) + ".mustache").execute(out, view);
        return out.toString().trim();
    }
}
