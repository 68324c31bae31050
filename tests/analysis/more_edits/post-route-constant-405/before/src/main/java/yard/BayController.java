package yard;

import org.springframework.web.bind.annotation.*;

@RestController
public class BayController {
    @PostMapping(Paths.BAYS) public String add() { return "ok"; }
    @GetMapping("/{a}/{b}") public String two() { return "ok"; }
}
