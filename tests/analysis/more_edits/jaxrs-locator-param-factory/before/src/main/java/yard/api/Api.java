package yard.api;

import com.sun.jersey.api.container.ContainerFactory;
import com.sun.jersey.api.core.DefaultResourceConfig;
import com.sun.net.httpserver.*;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

public class Api implements AutoCloseable {
    private final HttpServer server;

    public Api() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", ContainerFactory.createContainer(HttpHandler.class, new DefaultResourceConfig(Bays.class)));
        server.start();
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
