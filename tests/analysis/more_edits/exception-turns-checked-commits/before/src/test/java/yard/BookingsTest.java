package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.springframework.context.support.ClassPathXmlApplicationContext;

class BookingsTest {
    @Test
    void holds() {
        try (var context = new ClassPathXmlApplicationContext("store.xml")) {
            var bookings = context.getBean(Bookings.class);
            assertThrows(Exception.class, () -> bookings.book(9));
            assertEquals(0, bookings.count());
        }
    }
}
