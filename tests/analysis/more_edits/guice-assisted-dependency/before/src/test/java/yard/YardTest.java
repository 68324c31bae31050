package yard;

import com.google.inject.Guice;
import com.google.inject.assistedinject.FactoryModuleBuilder;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals(1, Guice.createInjector(new FactoryModuleBuilder().build(Jobs.class)).getInstance(Jobs.class).make(1).n);
    }
}
