package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.setup.MockMvcBuilders.standaloneSetup;

import org.junit.jupiter.api.Test;

class BayRoutesTest {
    @Test
    void holds() throws Exception {
        var mvc = standaloneSetup(new BayController()).setControllerAdvice(new Failures()).build();
        assertEquals(404, mvc.perform(get("/bays/12")).andReturn().getResponse().getStatus());
    }
}
