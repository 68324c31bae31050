package yard.web;

import javax.servlet.RequestDispatcher;
import javax.servlet.http.HttpServletRequest;

public class SorryServlet extends TextServlet {
    @Override
    String text(HttpServletRequest request) {
        return Phrases.missing((String) request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI));
    }
}
