package yard.impl;

import com.google.inject.*;
import yard.Tickets;

@Singleton
public class TicketRoll implements Tickets {
    private int last;

    @Override
    public int next() {
        return ++last;
    }
}
