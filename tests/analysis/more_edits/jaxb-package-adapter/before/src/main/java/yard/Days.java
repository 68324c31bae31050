package yard;

import java.time.format.DateTimeFormatter;

class Days {
    static DateTimeFormatter format() {
        return DateTimeFormatter.ofPattern("dd/MM/yyyy");
    }
}
