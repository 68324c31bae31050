package yard;

import java.io.Serializable;

public class Session implements Serializable {
    private int bay = 7;

    @Override
    public String toString() {
        return "bay " + bay;
    }
}
