package yard;

import com.google.inject.Guice;
import org.junit.jupiter.api.BeforeEach;

abstract class Injected {
    @BeforeEach
    void inject() {
        Guice.createInjector().injectMembers(this);
    }
}
