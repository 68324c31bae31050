package yard;

import java.io.StringWriter;
import org.springframework.context.annotation.Bean;
import yard.belts.Belts;

public class Wiring {
    @Bean
    StringWriter paper() {
        return new StringWriter();
    }

    @Bean
    Runnable belt(StringWriter paper) {
        return Belts.standard(paper);
    }
}
