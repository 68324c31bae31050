package yard;

import org.springframework.web.bind.annotation.*;

@RestController
public class OldController {
    @GetMapping(Paths.OLD) public String old() { return "ok"; }
    @GetMapping("/new") public String fresh() { return "ok"; }
}
