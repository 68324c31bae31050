package yard;

import java.net.URI;
import java.net.http.*;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import yard.web.Site;

abstract class SiteFixture {
    private final Site site = new Site();
    private int port;

    @BeforeEach
    void open() throws Exception {
        port = site.open();
    }

    @AfterEach
    void shut() throws Exception {
        site.shut();
    }

    String get(String path) throws Exception {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
    }
}
