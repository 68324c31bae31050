package yard;

import com.google.inject.Inject;

public class Gate {
    @Inject private Tickets tickets;

    public int admit() {
        return tickets.next();
    }
}
