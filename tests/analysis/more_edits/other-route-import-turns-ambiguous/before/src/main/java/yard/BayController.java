package yard;

import org.springframework.web.bind.annotation.*;

@RestController
public class BayController {
    @GetMapping("/bays/{id}") public String one(@PathVariable("id") String id) { return "ok"; }
}
