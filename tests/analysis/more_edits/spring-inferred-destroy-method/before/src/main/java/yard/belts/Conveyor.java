package yard.belts;

import java.io.StringWriter;

public class Conveyor implements Runnable {
    private final StringWriter paper;

    Conveyor(StringWriter paper) {
        this.paper = paper;
    }

    @Override
    public void run() {
        paper.write("moving");
    }

    public void shutdown() {
        paper.write("parked");
    }
}
