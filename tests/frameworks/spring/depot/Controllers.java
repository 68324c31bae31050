package depot;

import static depot.Paths.CRATES;
import static org.springframework.web.bind.annotation.RequestMethod.PUT;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.core.annotation.AliasFor;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping(CRATES)
class Crates {
    @GetMapping void list() {}
    @GetMapping(params = "colour") void byColour() {}
    @GetMapping(params = {"colour", "size=9"}) void byColourAndSize() {}
    @GetMapping("/") void listWithSlash() {}
    @GetMapping(Paths.ONE) void show() {}
    @GetMapping(Paths.Names.ONE + Paths.ONE) void showOne() {}
    @GetMapping("empty") void empty() {}
    @GetMapping("/{id}/lid") void lid() {}
    @GetMapping("/open/{part}") void openPart() {}
    @GetMapping("/code/{code:[A-Z]{3}}") void byCode() {}
    @GetMapping("/code/{number:\\d+}") void byNumber() {}
    @GetMapping("/label/{name}.{format}") void label() {}
    @PostMapping({"/new", "/create"}) void create() {}
    @RequestMapping(path = Paths.ONE, method = {PUT, RequestMethod.PATCH}) void change() {}
    @DeleteMapping(value = Paths.ONE, params = "!force") void remove() {}
    @DeleteMapping(value = Paths.ONE, params = "force") void destroy() {}
    @RequestMapping("/ping") void pingAnyhow() {}
    @PostMapping("/ping") void pingByPost() {}
    void helper() {}
}

@Controller
@RequestMapping(value = {"/files", "documents/"}, method = RequestMethod.GET)
class Files {
    @RequestMapping("/**") void any() {}
    @RequestMapping("/public/**") void anyPublic() {}
    @RequestMapping("/*.txt") void text() {}
    @RequestMapping("/draft-?") void draft() {}
    @PostMapping("/index") void index() {}
}

@Controller
@RequestMapping("/bays/*")
class Bays {
    @GetMapping("/free") void free() {}
}

@RequestMapping("/ships")
interface ShipApi {
    @GetMapping("/{name}") void find(String name);
    @GetMapping("/old") void renamed();
    @GetMapping("/count") default void count() {}
}

@RestController
class Ships implements ShipApi {
    public void find(String name) {}
    @PostMapping("/renamed") public void renamed() {}
}

@RequestMapping("/stock")
abstract class Stock<T> {
    @GetMapping("/all") public void all() {}
    @PutMapping("/item") public abstract void put(T item);
    @DeleteMapping("/all") public void clear() {}
}

@RestController
@RequestMapping("/barrels")
class Barrels extends Stock<Integer> {
    @Override public void put(Integer item) {}
    @Override public void clear() {}
}

@RestController
class Sacks extends Stock<String> {
    @Override public void put(String item) {}
}

@Retention(RetentionPolicy.RUNTIME)
@RequestMapping(method = RequestMethod.POST)
@interface Command {
    @AliasFor(annotation = RequestMapping.class, attribute = "path")
    String[] value() default {};
}

@Retention(RetentionPolicy.RUNTIME)
@Command
@interface Order {
    @AliasFor(annotation = Command.class, attribute = "value")
    String[] named() default "/unnamed";
}

@Retention(RetentionPolicy.RUNTIME)
@RestController
@RequestMapping("/admin")
@interface AdminDesk {}

@AdminDesk
class Cranes {
    @Command("/lift") void lift() {}
    @Order(named = "/lower") void lower() {}
    @Order void idle() {}

    @RestController
    static class Nested {
        @GetMapping("/") void home() {}
    }
}
