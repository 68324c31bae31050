package yard;

import static org.junit.jupiter.api.Assertions.*;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.setup.MockMvcBuilders.standaloneSetup;
import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals(200, standaloneSetup(new BayController()).build().perform(get("/bays")).andReturn().getResponse().getStatus());
    }
}
