package yard;

import static org.mockito.Mockito.verify;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.MockitoAnnotations;

class DispatcherTest {
    @Mock
    Radio radio;

    @InjectMocks
    Dispatcher dispatcher;

    @BeforeEach
    void setUp() {
        MockitoAnnotations.initMocks(this);
    }

    @Test
    void callsTheDriver() {
        dispatcher.call("Ada");
        verify(radio).send("Yard: Ada");
    }
}
