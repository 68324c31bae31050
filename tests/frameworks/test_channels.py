"""The senders and listeners of named channels."""

from tests.analysis.asking import JUPITER, project, selected
from tests.frameworks.asking import PACKAGES, application, linked, notes, question, rows, triggers

MICROPROFILE = ("org.eclipse.microprofile.reactive.messaging.*", "io.smallrye.reactive.messaging.MutinyEmitter")
SPRING = (
    *(f"{each}.*" for each in PACKAGES),
    *(f"org.springframework.integration.{each}.*" for each in ("annotation", "channel", "core", "dsl")),
    *("org.springframework.messaging.*", "org.springframework.cloud.stream.function.*", "java.util.function.*"),
)


def test_emitters_and_processors(tmp_path):
    view = application(
        tmp_path,
        """class Radio {
            @Channel("calls") Emitter<String> calls;
            final MutinyEmitter<String> alarms;
            Radio(@Channel("alarms") MutinyEmitter<String> given) { alarms = given; }
            void hail() { post(calls); }
            void post(Emitter<String> any) { any.send(""); }
            void hailAll(java.util.List<String> all) { all.forEach(calls::send); }
            void warn() { alarms.sendAndAwait(""); }
            @Outgoing("calls") Object ticks() {}
            @Incoming("calls") @Incoming("other") void answer(String call) {}
            @Incoming("alarms") void wake(String alarm) {}
        }""",
        *MICROPROFILE,
    )
    assert set(linked(view, "answer")) == {"Radio.hail", "Radio.hailAll", "Radio.ticks"}
    assert set(linked(view, "wake")) == {"Radio.warn"}
    assert ("Radio.ticks", "@Outgoing calls") in triggers(view, "message")


def test_an_emitter_of_no_known_channel_is_a_doubt(tmp_path):
    body = 'class Radio { Emitter<String> any;\nvoid hail() { any.send(""); } @Incoming("any") void on(String s) {} }'
    view = application(tmp_path, body, *MICROPROFILE)
    assert linked(view, "on") == {} and "App.java:3" in notes(view, "callers", "on")


def test_integration_channels_gateways_and_flows(tmp_path):
    view = application(
        tmp_path,
        """@MessagingGateway(defaultRequestChannel = "orders") interface Desk {
            void order(String item);
            @Gateway(requestChannel = "bills") void bill(String item);
        }
        @Component class Shop {
            @Autowired MessageChannel orders;
            @Autowired @Qualifier("bills") MessageChannel other;
            MessagingTemplate template;
            @Bean("late") MessageChannel channel() { return new DirectChannel(); }
            void byField() { orders.send(null); }
            void byQualifier() { other.send(null); }
            void byBean() { channel().send(null); }
            void byTemplate() { template.convertAndSend("late", 1); }
            @Transformer(inputChannel = "orders", outputChannel = "sorting") String price(String item) {}
            @Router(inputChannel = "sorting") String sort(boolean due) { return due ? "bills" : "late"; }
            @ServiceActivator(inputChannel = "bills") void charge(String item) {}
            @Bean @ServiceActivator(inputChannel = "filed") MessageHandler archive() { return this::store; }
            void store(Object message) {}
            void remind(String item) {}
            @Bean IntegrationFlow flow() {
                return IntegrationFlow.from("late").handle(this, "remind").channel("filed").get();
            }
        }""",
        *SPRING,
    )
    assert set(linked(view, "price")) == {"Desk.order", "Shop.byField"}
    assert set(linked(view, "charge")) == {"Desk.bill", "Shop.byQualifier", "Shop.sort"}
    assert set(linked(view, "remind")) == {"Shop.byBean", "Shop.byTemplate", "Shop.sort"}
    assert set(linked(view, "Shop.store")) == {"Shop.remind"}


def test_a_stream_bridge_reaches_a_function_by_its_binding(tmp_path):
    view = application(
        tmp_path,
        """@Configuration class Streams {
            StreamBridge bridge;
            void send() { bridge.send("audit-in-0", 1); }
            void elsewhere() { bridge.send("mail-out-0", 1); }
            @Bean Consumer<String> audit() { return this::write; }
            void write(String line) {}
        }""",
        *SPRING,
    )
    assert set(linked(view, "write")) == {"Streams.send"}


def test_a_connector_may_feed_a_channel_that_has_a_known_sender(tmp_path):
    view = project(
        tmp_path,
        """class Sender { @Channel("in") Emitter<String> out; void send() { out.send(""); } }
        @jakarta.enterprise.context.ApplicationScoped class Reader { @Incoming("in") void on(String text) {} }""",
        "@QuarkusTest class BrokerTest { @Test void starts() {} } class Far { @Test void no() {} }",
        (*JUPITER, "io.quarkus.test.junit.QuarkusTest"),
        MICROPROFILE,
    )
    assert set(linked(view, "Reader.on")) == {"Sender.send"}
    assert selected(view, "Reader.on") == {"BrokerTest"}
    assert {row["provenance"] for row in rows(question(view, "tests", "Reader.on"), "tests")} == {"INFERRED"}
