package yard;

import com.google.common.eventbus.Subscribe;
import java.util.List;

class Announcer {
    private final List<String> board;

    Announcer(List<String> board) {
        this.board = board;
    }

    @Subscribe
    void arrived(Arrival arrival) {
        board.add(Lanes.pick(arrival.axles()));
    }
}
