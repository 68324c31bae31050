package yard;

import com.google.common.eventbus.EventBus;
import java.util.List;

public class Gate {
    private final EventBus bus = new EventBus();

    public Gate(List<String> board) {
        bus.register(new Announcer(board));
    }

    public void admit(int axles) {
        bus.post(new Arrival(axles));
    }
}
