package yard;

import java.util.NoSuchElementException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class BayController {
    @GetMapping("/bays/{id}")
    public String bay(@PathVariable("id") int id) {
        if (id > 9) {
            throw new NoSuchElementException("bay " + id);
        }
        return "free";
    }
}
