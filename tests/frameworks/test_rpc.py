"""gRPC services and GraphQL handlers."""

from tests.frameworks.asking import application, question, rows, triggers

OBSERVER = "io.grpc.stub.StreamObserver"


def listed_and_asked(view):
    """A question about one method works out only the families that concern it, and must miss none."""
    for name, trigger in triggers(view, "rpc"):
        fresh = type(view)(view.store, view.sources)
        assert trigger in [row["trigger"] for row in rows(question(fresh, "callers", name), "entry_points")]
    return triggers(view, "rpc")


def test_grpc_services_without_their_generated_sources(tmp_path):
    view = application(
        tmp_path,
        """class Plain extends FeesImplBase implements org.springframework.beans.factory.InitializingBean {
            @Override public void day(Ask ask, StreamObserver<Sum> out) {}
            public StreamObserver<Ask> total(StreamObserver<Sum> out) { return null; }
            @Override public void afterPropertiesSet() {}
            public void helper(Ask ask) {}
        }
        class Audited extends Plain { @Override public void day(Ask ask, StreamObserver<Sum> out) {} }
        class Async implements gen.TollsGrpc.AsyncService { public void pay(Ask ask, StreamObserver<Sum> out) {} }
        class Fluxed extends gen.ReactorTidesGrpc.TidesImplBase { public Mono<Sum> next(Mono<Ask> ask) {} }
        @io.quarkus.grpc.GrpcService class Mutinous implements gen.Greeter { public Uni<Sum> greet(Ask ask) {} }
        class Other extends lib.CacheImplBase { @Override public Mono<Sum> load(Ask ask) {} }""",
        *(OBSERVER, "gen.FeesGrpc.FeesImplBase", "reactor.core.publisher.Mono", "io.smallrye.mutiny.Uni"),
    )
    assert listed_and_asked(view) == [
        ("Async.pay", "gRPC Tolls/pay"),
        ("Audited.day", "gRPC Fees/day"),
        ("Fluxed.next", "gRPC Tides/next"),
        ("Mutinous.greet", "gRPC Greeter/greet"),
        ("Plain.day", "gRPC Fees/day"),
        ("Plain.total", "gRPC Fees/total"),
    ]


def test_generated_grpc_sources_are_no_services(tmp_path):
    view = application(
        tmp_path,
        """class FeesGrpc {
            interface AsyncService { default void day(Ask ask, StreamObserver<Sum> out) {} }
            static abstract class FeesImplBase implements io.grpc.BindableService, AsyncService {
                @Override public final Object bindService() { return null; }
            }
            static class FeesStub { public void day(Ask ask, StreamObserver<Sum> out) {} }
        }
        class Desk extends FeesGrpc.FeesImplBase { @Override public void day(Ask ask, StreamObserver<Sum> out) {} }""",
        OBSERVER,
    )
    assert listed_and_asked(view) == [("Desk.day", "gRPC Fees/day")]


def test_graphql_handlers(tmp_path):
    view = application(
        tmp_path,
        """class Book {}
        @Controller class Books {
            @QueryMapping("all") Object books() {}
            @MutationMapping Object lend() {}
            @SchemaMapping Object author(@Argument int size, Book book) {}
            @BatchMapping(field = "stars") Object ratings(java.util.List<Book> books) {}
        }
        @Controller @SchemaMapping(typeName = "Shelf") class Shelves { @SchemaMapping Object width(Object any) {} }
        class Shows {
            @DgsData(parentType = "Show", field = "cast") Object actors() {}
            @DgsData.List({@DgsData(parentType = "A"), @DgsData(parentType = "B")}) Object both() {}
            @DgsSubscription Object aired() {}
        }
        @GraphQLApi class Films { @Query public Object getFilms() {} public Object heroes(@Source Book book) {} }
        interface FilmClient { @Query Object remote(); }
        class Root implements GraphQLQueryResolver { public Object getPosts() {} private Object hidden() {} }
        class OfBook implements GraphQLResolver<Book> { public Object isbn(Book book) {} }""",
        *("org.springframework.graphql.data.method.annotation.*", "org.springframework.stereotype.Controller"),
        *("com.netflix.graphql.dgs.*", "org.eclipse.microprofile.graphql.*", "graphql.kickstart.tools.*"),
    )
    assert [(name, trigger.removeprefix("GraphQL ")) for name, trigger in listed_and_asked(view)] == [
        *(("Books.author", "Book.author"), ("Books.books", "Query.all"), ("Books.lend", "Mutation.lend")),
        *(("Books.ratings", "Book.stars"), ("Films.getFilms", "Query.films"), ("Films.heroes", "Book.heroes")),
        *(("OfBook.isbn", "Book.isbn"), ("Root.getPosts", "Query.posts"), ("Shelves.width", "Shelf.width")),
        *(("Shows.actors", "Show.cast"), ("Shows.aired", "Subscription.aired")),
        *(("Shows.both", "A.both"), ("Shows.both", "B.both")),
    ]


def test_data_fetchers(tmp_path):
    view = application(
        tmp_path,
        """class ById implements DataFetcher<Object> { public Object get(DataFetchingEnvironment given) {} }
        class Spare implements DataFetcher<Object> { public Object get(DataFetchingEnvironment given) {} }
        class Schema {
            DataFetcher<Object> authors() { return given -> null; }
            Object count(DataFetchingEnvironment given) {}
            void wire(RuntimeWiring.Builder all, GraphQLCodeRegistry.Builder registry) {
                all.type("Query", wiring -> wiring.dataFetcher("book", new ById()).dataFetcher("count", this::count));
                all.type(TypeRuntimeWiring.newTypeWiring("Book").dataFetcher("author", authors()));
            }
        }""",
        *("graphql.schema.*", "graphql.schema.idl.*"),
    )
    assert listed_and_asked(view) == [
        ("ById.get", "GraphQL Query.book"),
        ("Schema.authors", "GraphQL Book.author"),
        ("Schema.count", "GraphQL Query.count"),
        ("Spare.get", "GraphQL DataFetcher"),
    ]
    assert view.wiring.is_taken("app.Schema#authors()", 1)
