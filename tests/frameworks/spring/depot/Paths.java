package depot;

public interface Paths {
    int VERSION = 1 + 1;
    String API = "/api/v" + VERSION;
    String CRATES = API + '/' + Names.CRATES;
    String ONE = "/{id}";

    final class Names {
        public static final String CRATES = "crates";
        public static final String ONE = "/one";
    }
}
