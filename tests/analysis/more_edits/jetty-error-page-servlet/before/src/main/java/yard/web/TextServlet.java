package yard.web;

import java.io.IOException;
import javax.servlet.http.*;

public abstract class TextServlet extends HttpServlet {
    abstract String text(HttpServletRequest request);

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().print(text(request));
    }
}
