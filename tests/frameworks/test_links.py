"""Listeners, jobs, and the links that rest on a convention."""

import pytest

from kg_action.errors import UserError
from tests.frameworks.asking import application, linked, member, notes, question, rows, triggers

SURE, UNSURE = "INFERRED", "AMBIGUOUS"


def test_schedules_and_lifecycle_methods(tmp_path):
    view = application(
        tmp_path,
        """@Scheduled(cron = "0 0 * * * *") @interface Hourly {}
        interface Sweeping { @Scheduled(fixedRate = 60 * 1000) void sweep(); }
        @Component class Jobs implements Sweeping, InitializingBean {
            @Hourly void report() {}
            @Schedules({@Scheduled(cron = "${a}"), @Scheduled(cron = "b")}) void twice() {}
            public void sweep() {}
            @Override public void afterPropertiesSet() {}
            @PostConstruct void start() {}
            @Bean(destroyMethod = "drain") Object pool() { return new Pool(); }
            public static void main(String... arguments) {}
            void main(int other) {}
        }
        class Pool { void drain() {} @Scheduled(fixedDelay = 5) void check() {} }
        class Forgotten { @Scheduled(fixedDelay = 5) void never() {} }""",
    )
    assert triggers(view, "schedule") == [
        ("Forgotten.never", "@Scheduled fixedDelay=5"),
        ("Jobs.report", "@Scheduled cron=0 0 * * * *"),
        ("Jobs.sweep", "@Scheduled fixedRate=60000"),
        ("Jobs.twice", "@Scheduled cron=${a}"),
        ("Jobs.twice", "@Scheduled cron=b"),
        ("Pool.check", "@Scheduled fixedDelay=5"),
    ]
    expected = ["Jobs.afterPropertiesSet", "Jobs.main", "Jobs.pool", "Jobs.start", "Pool.drain"]
    assert [name for name, _ in triggers(view, "lifecycle")] == expected
    scheduled = rows(question(view, "entry-points"), "schedule")
    assert [member(row["id"]) for row in scheduled if row["provenance"] == SURE] == ["Forgotten.never"]
    # A question about one method works out only the families that concern it, and must miss none.
    for name, trigger in triggers(view):
        if name != "Jobs.main":
            assert trigger in [row["trigger"] for row in rows(question(view, "callers", name), "entry_points")]


def test_a_teams_own_annotations(tmp_path):
    settings = '[entry_points]\nschedule = ["app.Nightly", "Missing"]\nhttp = "@Route"\nmessage = ["corp.Consumer"]\n'
    view = application(
        tmp_path,
        """@interface Nightly { int hour(); } @Nightly(hour = 0) @interface AtMidnight {}
        class Own {
            @Nightly(hour = 3) void backUp() {}
            @AtMidnight void rotate() {}
            @Route(path = "/own/{id}", method = Verb.POST) void serve() {}
        }
        @Consumer("mail") class Mailer { public void deliver() {} private void retry() {} }""",
        "corp.Consumer",
        "corp.web.Route",
        files={".kg-action.toml": settings},
    )
    assert triggers(view) == [
        ("Mailer.deliver", "@Consumer mail"),
        ("Own.backUp", "@Nightly hour=3"),
        ("Own.rotate", "@Nightly hour=0"),
        ("Own.serve", "POST /own/{id}"),
    ]
    assert question(view, "explore", "POST /own/1")["symbol"]["name"] == "serve"
    assert "Missing" in notes(view, "entry-points")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('entry_points = ["A"]', "entry_points"),
        ('[entry_points]\ncron = ["A"]', "cron"),
        ('[entry_points]\nhttp = ["a b"]', "a b"),
        ("[entry_points]\nhttp = 3", "3"),
        ('[entry_points]\nexclude = ["gen"]', "exclude"),
    ],
)
def test_bad_entry_point_settings_are_refused_by_name(tmp_path, settings, named):
    with pytest.raises(UserError, match=named):
        application(tmp_path, "", files={".kg-action.toml": settings})


def test_events_of_uncertain_or_generic_type(tmp_path):
    view = application(
        tmp_path,
        """class Saved<T> {} class Cart {} class User {} class Base {} class Special extends Base {} class Reply {}
        class Source {
            ApplicationEventPublisher events;
            void cart() { events.publishEvent(new Saved<Cart>()); }
            void some(Base event) { events.publishEvent(event); }
            void any(java.util.List<Object> all) { all.forEach(events::publishEvent); }
        }
        @Component class Sink {
            @EventListener void onCart(Saved<Cart> event) {}
            @EventListener void onUser(Saved<User> event) {}
            @EventListener Reply onSpecial(Special event) { return null; }
            @EventListener void onReply(Reply event) {}
        }""",
    )
    assert [linked(view, name) for name in ("onCart", "onUser", "onSpecial", "onReply")] == [
        {"Source.cart": SURE},
        {},
        {"Source.some": UNSURE},
        {"Sink.onSpecial": SURE},
    ]
    assert "App.java:7" in notes(view, "callers", "onUser")


def test_cdi_and_guava_events_keep_to_their_own_bus(tmp_path):
    view = application(
        tmp_path,
        """class Paid {}
        class Till {
            Event<Paid> event; EventBus bus;
            void fire() { event.fire(new Paid()); }
            void post() { bus.post(new Paid()); }
            void observe(int other, @Observes Paid paid) {}
            @Subscribe void subscribe(Paid paid) {}
        }""",
        "jakarta.enterprise.event.*",
        "com.google.common.eventbus.*",
    )
    assert (linked(view, "observe"), linked(view, "subscribe")) == ({"Till.fire": SURE}, {"Till.post": SURE})


def test_kafka_and_jms_destinations(tmp_path):
    view = application(
        tmp_path,
        """enum Topic {
            PAID("paid"), SENT("sent");
            private final String name;
            Topic(String name) { this.name = name; }
            String title() { return "orders." + name; }
        }
        class Out {
            KafkaTemplate<String, String> kafka; JmsTemplate jms;
            @Value("${topics.audit:audit}") String audit;
            final String injected;
            Out(@Value("${topics.mail}") String mail) { injected = mail; }
            void paid() { emit(Topic.PAID.title()); }
            void sent() { var it = new ProducerRecord<>(String.format("orders.%s", "sent"), ""); kafka.send(it); }
            void audit() { kafka.send(audit, ""); }
            void mail() { kafka.send(injected, "key", ""); }
            void some(int id) { kafka.send("orders." + id, ""); }
            void unknown() { kafka.send(Library.topic(), ""); }
            void queue() { jms.convertAndSend("orders.paid", ""); }
            private void emit(String topic) { kafka.send(topic, ""); }
        }
        @Component class In {
            @KafkaListener(topics = {"orders.paid", "other"}) @SendTo("receipts") String onPaid() { return ""; }
            @KafkaListener(topicPattern = "orders\\\\..*") void onOrder() {}
            @KafkaListener(topics = "${topics.audit}") @KafkaListener(topics = "${topics.mail}") void onEither() {}
            @JmsListener(destination = "orders.paid") void onQueue() {}
        }
        @Component @KafkaListener(topics = "receipts") class Receipts {
            @KafkaHandler void file() {} void other() {}
        }""",
    )
    assert linked(view, "onPaid") == {"Out.paid": SURE, "Out.some": UNSURE}
    assert linked(view, "onOrder") == {"Out.paid": SURE, "Out.sent": SURE}
    assert linked(view, "onEither") == {"Out.audit": SURE, "Out.mail": SURE}
    assert linked(view, "onQueue") == {"Out.queue": SURE}
    assert (linked(view, "Receipts.file"), linked(view, "Receipts.other")) == ({"In.onPaid": SURE}, {})
    assert "App.java:18" in notes(view, "callers", "onPaid")
    assert "18" in notes(view, "callees", "Out.unknown")
    assert "App.java" not in notes(view, "callers", "onQueue").partition("App.java")[2]


def test_rabbit_exchanges_bindings_and_dead_letters(tmp_path):
    view = application(
        tmp_path,
        """@Configuration class Wiring {
            @Bean Queue waiting() {
                return QueueBuilder.durable("waiting").deadLetterExchange("orders")
                    .withArgument("x-dead-letter-routing-key", "order.expired").build();
            }
            @Bean Queue expired() { return new Queue("expired"); }
            @Bean TopicExchange orders() { return new TopicExchange("orders"); }
            @Bean FanoutExchange news() { return new FanoutExchange("news"); }
            @Bean Binding a(Queue waiting, TopicExchange any) {
                return BindingBuilder.bind(waiting).to(any).with("order.new");
            }
            @Bean Binding b() { return BindingBuilder.bind(expired()).to(orders()).with("*.expired"); }
            @Bean Binding c() { return BindingBuilder.bind(new Queue("press")).to(news()); }
        }
        class Out {
            RabbitTemplate rabbit;
            void place() { rabbit.convertAndSend("orders", "order.new", 1, message -> message); }
            void refund() { rabbit.convertAndSend("orders", "money.back.now", 1); }
            void direct() { rabbit.convertAndSend("expired", 1, message -> message); }
            void tell() { rabbit.convertAndSend("news", "", 1); }
            void elsewhere() { rabbit.convertAndSend("unbound", "key", 1); }
        }
        @Component class In {
            @RabbitListener(queues = "expired") void onExpired() {}
            @RabbitListener(queuesToDeclare = @Queue("press")) void onPress() {}
            @RabbitListener(bindings = @QueueBinding(value = @Queue, exchange = @Exchange("orders"), key = "money.#"))
            void onMoney() {}
        }""",
    )
    assert [sorted(linked(view, name)) for name in ("onExpired", "onPress", "onMoney")] == [
        ["Out.direct", "Out.place"],
        ["Out.tell"],
        ["Out.refund"],
    ]
    assert "App.java:22" in notes(view, "callers", "onPress")


def test_advice_through_named_pointcuts_and_only_on_what_a_proxy_sees(tmp_path):
    view = application(
        tmp_path,
        """@interface Audited {}
        @Service("till") class Till {
            @Audited public void pay(int cents) {}
            public void open() {}
            @Audited private void hidden() {}
            @Audited public static void shared() {}
        }
        class NoBean { @Audited public void pay() {} }
        class Cuts { @Pointcut("bean(ti*)") void tills() {} }
        @Aspect class Watch {
            @Pointcut("app.Cuts.tills() && !execution(* open())") void paying() {}
            @Pointcut("endless()") void endless() {}
            @Around("@annotation(audited)") void bound(Object point, Audited audited) {}
            @AfterReturning(pointcut = "paying()") void named() {}
            @Before("paying() && cflow(execution(* main(..)))") void unsure() {}
            @Before("endless()") void cyclic() {}
            @Before("Library.cut()") void foreign() {}
            @Before("execution(* ") void broken() {}
        }""",
    )
    assert [linked(view, name) for name in ("bound", "named", "unsure")] == [
        {"Till.pay": SURE},
        {"Till.pay": SURE},
        {"Till.pay": UNSURE},
    ]
    assert "Library.cut" in notes(view, "callers", "foreign")
    for name in ("cyclic", "broken"):
        assert linked(view, name) == {} and "pointcut" in notes(view, "callers", name)


def test_methods_that_annotations_name(tmp_path):
    view = application(
        tmp_path,
        """@Component class Guard { boolean allows() { return true; } }
        @Component("other") class Rival { boolean allows() { return true; } }
        class Made { boolean allows() { return true; } static boolean always() { return true; } }
        class Ship { boolean isOwn() { return true; } boolean viaXml() { return true; } }
        @PreAuthorize("@made.allows()") @interface ForCrew {}
        class Desk {
            static final String RULE = "@guard.allows() and #ship.isOwn()";
            @Bean Made made() { return new Made(); }
            @PreAuthorize(RULE) void board(Ship ship) {}
            @ForCrew void steer() {}
            @PostAuthorize("T(app.Made).always() or @unseen.viaXml()") void leave() {}
            @io.github.resilience4j.retry.annotation.Retry(fallbackMethod = "misspelt") void fetch() {}
        }
        class Units { @Named("kilos") int toKilos(int grams) { return 0; } }
        class Unused { @Named("kilos") int toKilos(int grams) { return 0; } }
        @Mapper(uses = Units.class) abstract class Mapping1 {
            @Mappings({@Mapping(qualifiedByName = "kilos"), @Mapping(expression = "java(title(ship.isOwn()))")})
            abstract Object view(Ship ship);
            String title(boolean own) { return ""; }
            @AfterMapping void finish(Object view) {}
        }""",
    )
    expected = {
        "Guard.allows": {"Desk.board": SURE},
        "Rival.allows": {},
        "Made.allows": {"Desk.steer": SURE},
        "Made.always": {"Desk.leave": SURE},
        "Ship.viaXml": {"Desk.leave": UNSURE},
        "Ship.isOwn": {"Desk.board": SURE, "Mapping1.view": SURE},
        "Units.toKilos": {"Mapping1.view": SURE},
        "Unused.toKilos": {},
        "title": {"Mapping1.view": SURE},
        "finish": {"Mapping1.view": UNSURE},
    }
    assert {name: linked(view, name) for name in expected} == expected
    assert "misspelt" in notes(view, "callees", "fetch")
