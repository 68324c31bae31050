package yard;

import org.springframework.web.bind.annotation.*;

@RestController
public class BayController {
    @GetMapping("/bays") public String all() { return "ok"; }
    @GetMapping(Paths.OLD) public String old() { return "ok"; }
    @GetMapping("/new") public String fresh() { return "ok"; }
}
