package yard.web;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.server.*;
import org.eclipse.jetty.servlet.*;

public class Site {
    private final Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    public int open() throws Exception {
        var context = new ServletContextHandler();
        context.addServlet(SorryServlet.class, "/sorry");
        var pages = new ErrorPageErrorHandler();
        pages.addErrorPage(404, "/sorry");
        context.setErrorHandler(pages);
        server.setHandler(context);
        server.start();
        return ((ServerConnector) server.getConnectors()[0]).getLocalPort();
    }

    public void shut() throws Exception {
        server.stop();
    }
}
