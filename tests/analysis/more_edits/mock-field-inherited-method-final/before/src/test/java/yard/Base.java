package yard;

abstract class Base {
    @org.mockito.Mock Crane crane;
    @org.junit.jupiter.api.BeforeEach
    void open() { org.mockito.MockitoAnnotations.initMocks(this); }
}
