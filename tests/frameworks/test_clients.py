"""The application's own HTTP requests, and the handlers that serve them."""

from tests.frameworks.asking import PACKAGES, application, linked, member

IMPORTS = (
    *(f"{each}.*" for each in PACKAGES),
    *(f"org.springframework.{each}.*" for each in ("web.client", "web.reactive.function.client", "web.util", "http")),
    *("java.net.URI", "java.net.http.HttpRequest", "jakarta.ws.rs.client.*", "okhttp3.Request"),
)
DESK = """@RestController class Desk {
    @GetMapping("/berths/{id}") void one() {}
    @PostMapping("/berths/{id}") void book() {}
    @GetMapping("/berths/free") void free() {}
    @GetMapping(value = "/berths/tall", params = "height") void tall() {}
    @GetMapping("/{page}") void page() {}
    @RequestMapping("/files/**") void files() {}
}"""
# Each is the body of a method, with the handler that it reaches.
REQUESTS = {
    'rest.getForObject(base + "/berths/" + id, String.class)': "one",
    'rest.exchange("http://quay:8080/berths/{id}", HttpMethod.POST, null, String.class, id)': "book",
    'rest.getForObject(configured + "/berths/free", String.class)': "free",
    'rest.getForObject("/berths/tall?" + id, String.class)': "tall",
    'rest.getForObject(UriComponentsBuilder.fromPath("/berths").pathSegment("free").toUriString(), null)': "free",
    'var u = new StringBuilder(base); u.append("/berths/").append(id); rest.postForLocation(u.toString(), 1)': "book",
    'rest.exchange(RequestEntity.post(URI.create("/berths/7")).build(), String.class)': "book",
    'fetch("/free")': "free",
    'berths.post().uri("/{id}", id).retrieve().toEntity(String.class).toFuture().get()': "book",
    'berths.get().uri(builder -> builder.path("/tall").queryParam("height", 3).build()).retrieve()': "tall",
    'WebClient.create("http://localhost/berths/free").get().retrieve()': "free",
    'RestClient.builder().baseUrl(base).build().method(HttpMethod.POST).uri("/berths/7").retrieve()': "book",
    'HttpRequest.newBuilder(URI.create("https://quay.example.com/berths/7")).build()': "one",
    'var b = HttpRequest.newBuilder(); b.uri(URI.create(base + "/berths/7")); b.POST(null); b.build()': "book",
    'ClientBuilder.newClient().target(base).path("berths").path("free").request().get()': "free",
    'new Request.Builder().url(base + "/berths/7").post(null).build()': "book",
    'rest.getForObject("https://api.github.com/berths/free", String.class)': None,
    'rest.getForObject("https://" + id + ".amazonaws.com/berths/free", String.class)': None,
    'github.get().uri("/berths/free").retrieve()': None,
    'rest.getForObject("http://8.8.8.8/berths/free", String.class)': None,
    "rest.getForObject(base + id, String.class)": None,
    'rest.getForObject(base + "/" + id + "/free", String.class)': None,
    'rest.getForObject(base + "/about", String.class)': None,
    'rest.getForObject(base + "/files/a/b", String.class)': None,
    'rest.delete(base + "/berths/7")': None,
    'new java.util.HashMap<String, String>().put("/berths/7", "")': None,
}


def test_a_request_is_linked_only_to_the_route_that_it_surely_fits(tmp_path):
    methods = "\n".join(f"void m{number}(String id) {{ {body}; }}" for number, body in enumerate(REQUESTS))
    view = application(
        tmp_path,
        f"""{DESK}
        @Configuration class Clients {{
            @Bean WebClient berths(WebClient.Builder web) {{ return web.baseUrl("http://quay/berths").build(); }}
            @Bean WebClient github() {{ return WebClient.create("https://api.github.com"); }}
        }}
        @Service class Agent {{
            RestTemplate rest; String base; @Value("${{quay.url:http://quay}}") String configured;
            @Autowired WebClient berths, github;
            void fetch(String path) {{ rest.getForObject(base + "/berths" + path, String.class); }}
            {methods}
        }}""",
        *IMPORTS,
    )
    agent = {each.name: view.wiring.links_from(each) for each in view.store.members("app.Agent")}
    found = {body: [member(link.target) for link in agent[f"m{number}"]] for number, body in enumerate(REQUESTS)}
    assert found == {body: [f"Desk.{handler}"] if handler else [] for body, handler in REQUESTS.items()}
    assert agent["fetch"] == []


def test_the_link_starts_where_the_url_is_decided_and_not_in_tests(tmp_path):
    asking = 'RestTemplate rest; void ask(String id) { rest.getForObject("/berths/" + id, null); }'
    test = f"package app; import org.springframework.web.client.*; class AgentTest {{ {asking} }}"
    body = f'{DESK} class Agent {{ {asking} void outer() {{ ask("7"); }} }}'
    view = application(tmp_path, body, *IMPORTS, files={"src/test/java/app/AgentTest.java": test})
    assert linked(view, "Desk.one") == {"Agent.ask": "INFERRED"}


def test_an_origin_that_callers_give_may_rule_the_project_out(tmp_path):
    def client(name):
        return f"""class {name} {{ RestTemplate rest; String base; {name}(String base) {{ this.base = base; }}
            void ask() {{ rest.getForObject(base + "/berths/free", null); }} }}"""

    made = 'class Made { Object all() { new Far("https://api.github.com"); return new Near("http://quay"); } }'
    view = application(tmp_path, DESK + client("Far") + client("Near") + made, *IMPORTS)
    assert set(linked(view, "Desk.free")) == {"Near.ask"}
