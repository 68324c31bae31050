package yard;

import com.google.inject.ImplementedBy;
import yard.impl.TicketRoll;

@ImplementedBy(TicketRoll.class)
public interface Tickets {
    int next();
}
