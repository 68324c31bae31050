"""Senders meet receivers through an index, so each further pair costs the same. Work is counted, and never timed."""

import re
from typing import NamedTuple

import pytest

from kg_action.analysis.view import view_of
from tests.extract.test_growth import lines_run
from tests.frameworks.asking import PACKAGES, question, rows
from tests.java.graphs import Files, build

IMPORTS = "".join(f"import {each}.*;" for each in (*PACKAGES, "jakarta.ws.rs")) + (
    "import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;"
)
MAIN, TEST = "src/main/java/app/A.java", "src/test/java/app/ATest.java"
OWN_FOLDER, OWN_TESTS = "src/main/java/p#/A.java", "src/test/java/p#/ATest.java"


class Shape(NamedTuple):
    """`#` is a number. A file with one in its path is repeated for each, as is the text between `«` and `»`."""

    files: dict[str, str]
    query: str = "callers"
    symbol: str | None = "on7"


def requests(route, url):
    controller = f'@RestController class A {{ «@GetMapping("{route}") void on#() {{}}» }}'
    return Shape({MAIN: controller, TEST: f"class ATest {{ «{sends(url)}» }}"}, "tests")


def sends(url):
    return f"@org.junit.Test void send#(String any) {{ get({url}); }}"


def events(types, parameter, event):
    listener = f"@EventListener void on#({parameter} event) {{}}"
    sender = f"void send#(Object any) {{ bus.publishEvent({event}); }}"
    return Shape({MAIN: f"{types} @Component class A {{ ApplicationEventPublisher bus; «{listener} {sender}» }}"})


def topics(element, topic):
    both = f'@KafkaListener({element}) void on#() {{}} void send#(String any) {{ kafka.send({topic}, ""); }}'
    return Shape({MAIN: f"@Component class A {{ KafkaTemplate<String, String> kafka; «{both}» }}"})


def advice(pointcut):
    bean = "@interface Mark# {} @Service class Bean# { @Mark# Bean# run#(Bean# other) { return null; } }"
    aspect = f'@Aspect class Watch# {{ @Pointcut("{pointcut}") void cut() {{}} @Before("cut()") void on#() {{}} }}'
    return Shape({OWN_FOLDER: bean + aspect})


def batch(members):
    imports = "".join(f"import org.springframework.batch.core.{each}.*;" for each in ("job.builder", "step.builder"))
    return Shape({MAIN: f"{imports} class A {{ {members} }}"}, "entry-points", None)


SHAPES = {
    "requests": requests("/api/r#/{id}", '"/api/r#/7"'),
    "requests with unknown parts": requests("/{tenant}/g#/r#-{id}", '"/t/" + any + "/r#-" + any'),
    "requests that match nothing": requests("/api/r#/a/b", '"/api/r#/" + any'),
    "routes between wildcards": requests("${base}/r#/**", '"/shop/r#/7"'),
    "the same route in every module": Shape(
        {
            f"m#/{OWN_FOLDER}": '@RestController class A { @GetMapping("/health") void on#() {} }',
            f"m#/{OWN_TESTS}": "class ATest {" + sends('"/health"') + "}",
        },
        "tests",
    ),
    "clients and controller advice in every folder of tests": Shape(
        {
            OWN_TESTS: """@RestController class A { @GetMapping("/same") void serve() {} }
            @ControllerAdvice class Errors { @ExceptionHandler void on#() {} }
            @FeignClient interface Client { @GetMapping("/same") void call(); }"""
        }
    ),
    "JAX-RS applications": Shape(
        {f"m#/{OWN_FOLDER}": '@ApplicationPath("a#") class App {} @Path("r") class A { @GET void on#() {} }'},
        "entry-points",
        None,
    ),
    "events": events("«class E# {}»", "E#", "new E#()"),
    "generic events": events("class Saved<T> {} «class E# {}»", "Saved<? extends E#>", "new Saved<E#>()"),
    "events of unknown type": events("«class E# {}»", "E#", "any"),
    "topics": topics('topics = "t#"', '"t#"'),
    "topic patterns": topics('topicPattern = "(eu|us)[.]t#-.*"', '"eu.t#-new"'),
    "topics with unknown parts": topics('topics = "${stage}.t#"', 'any + ".t#"'),
    "topics that nobody is known to read": topics('topics = "${t#}"', '"other#"'),
    "RabbitMQ bindings": Shape(
        {
            MAIN: """@Configuration class A { RabbitTemplate rabbit;
            @Bean TopicExchange all() { return new TopicExchange("all"); }
            «@Bean Queue q#() { return new Queue("q#"); }
            @Bean Binding b#(Queue q#) { return BindingBuilder.bind(q#).to(all()).with("*.k#"); }
            @RabbitListener(queues = "q#") void on#() {}
            void send#() { rabbit.convertAndSend("all", "eu.k#", 1); }» }"""
        }
    ),
    "pointcuts by package": advice("execution(* p#..*(..))"),
    "pointcuts by name or annotation": advice("within(*) && (execution(* *n#(..)) || @annotation(Mark#))"),
    "jobs that @Bean methods make": Shape(
        {MAIN: "class A { «@Bean Object j#() { return new J#(); }» } «class J# { @Scheduled void on#() {} }»"},
        "entry-points",
        None,
    ),
    "beans in expressions": Shape(
        {
            MAIN: """«@Component class G# { void allows() {} }» «class M# { void on#() {} }»
            class A { «@Bean M# m#() { return null; } @PreAuthorize("@g#.allows() or @m#.on#()") void run#() {}» }"""
        }
    ),
    "MapStruct's qualifiers": Shape(
        {
            MAIN: """class Units { «@Named("n#") int on#(int given) { return 0; }» }
            «@Mapper(uses = Units.class) interface M# { @Mapping(qualifiedByName = "n#") int map(int given); }»"""
        }
    ),
    "HTTP clients": Shape(
        {
            MAIN: """@RestController class A { org.springframework.web.client.RestTemplate rest;
            «@GetMapping("/r#/{id}") void on#() {}
            void send#(String any) { rest.getForObject(any + "/r#/7", null); }» }"""
        }
    ),
    "channels": Shape(
        {
            MAIN: """import org.eclipse.microprofile.reactive.messaging.*; class A {
            «@Channel("c#") Emitter<String> c#; void send#() { c#.send(""); } @Incoming("c#") void on#() {}» }"""
        }
    ),
    "batch jobs": batch(
        '«@Bean Object job#(Step step#) { return new JobBuilder("j#").start(step#).build(); } '
        '@Bean Step step#() { return new StepBuilder("s#").tasklet(this::on#).build(); } void on#() {}»'
    ),
    "the steps of one job": batch(
        'Object job() { return new JobBuilder("j")«.next(new StepBuilder("s#").tasklet(this::on#).build())».build(); }'
        "«void on#() {}»"
    ),
    "gRPC services": Shape(
        {MAIN: "«class S# extends G#Grpc.G#ImplBase { public void on#(int ask, io.grpc.stub.StreamObserver out) {} }»"},
        "entry-points",
        None,
    ),
    "data fetchers": Shape(
        {
            MAIN: """class A { void wire(graphql.schema.idl.RuntimeWiring.Builder all) {
            «all.type("T#", type -> type.dataFetcher("f", this::on#));» } «void on#() {}» }"""
        },
        "entry-points",
        None,
    ),
    "fragments": Shape(
        {
            MAIN: """interface Shared { void all(); } class SharedImpl implements Shared { public void all() {} }
            «interface R# extends org.springframework.data.repository.Repository<A, Long>, Shared { void on#(); }
            class R#Impl { public void on#() {} } class U# { void use(R# all) { all.on#(); all.all(); } }»"""
        },
        symbol="R7Impl.on7",
    ),
    "recovery and destroy methods": Shape(
        {
            MAIN: """import org.springframework.retry.annotation.*; «class T# { public void close() {} }»
            class A { «@Bean @Retryable T# make#() {} @Recover T# on#(Exception cause) {}» }"""
        },
        "entry-points",
        None,
    ),
    "beans in XML": Shape(
        {
            MAIN: "class A { «void on#() {}» }",
            "src/main/resources/beans.xml": '<beans>«<bean class="app.A" init-method="on#"/>»</beans>',
        }
    ),
}


def repeated(text, size):
    parts = text.replace("»", "«").split("«")
    parts[1::2] = ("\n".join(part.replace("#", str(number)) for number in range(size)) for part in parts[1::2])
    return "".join(parts)


def files_of(shape, size):
    files = {}
    for pattern, text in shape.files.items():
        for number in map(str, range(size if "#" in pattern else 1)):
            path = pattern.replace("#", number)
            head = f"package {path.split('/')[-2]}; {IMPORTS}\n" if path.endswith(".java") else ""
            files[path] = head + repeated(text, size).replace("#", number)
    return files


def lines_to_ask(shape, size):
    files = files_of(shape, size)
    view = view_of(Files(files), build(files, workers=1))

    def ask():
        answer = question(view, shape.query, shape.symbol)
        assert answer["sections"] and (shape.query != "callers" or rows(answer, "linked") or answer["notes"]), answer

    re.purge()  # The patterns of a smaller project would otherwise be compiled already.
    return lines_run(ask)


@pytest.mark.parametrize("name", SHAPES)
def test_a_further_pair_costs_no_more_than_the_one_before(name):
    """Differences leave out the fixed costs, behind which a search of all receivers can hide."""
    lines_to_ask(SHAPES[name], 8)  # The first question also imports modules.
    low, middle, high = (lines_to_ask(SHAPES[name], size) for size in (34, 49, 64))
    assert high - middle < 1.02 * (middle - low)
