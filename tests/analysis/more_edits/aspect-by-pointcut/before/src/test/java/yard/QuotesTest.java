package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.springframework.context.support.ClassPathXmlApplicationContext;

class QuotesTest {
    @Test
    void holds() {
        try (var context = new ClassPathXmlApplicationContext("quotes.xml")) {
            assertEquals(240, context.getBean(Quotes.class).priceOfWash());
        }
    }
}
