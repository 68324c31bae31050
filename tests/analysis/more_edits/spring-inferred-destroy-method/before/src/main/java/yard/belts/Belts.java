package yard.belts;

import java.io.StringWriter;

public class Belts {
    public static Runnable standard(StringWriter paper) {
        return new Conveyor(paper);
    }
}
