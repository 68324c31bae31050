package yard;

import java.io.Serializable;

public class Waybill extends Tracked implements Serializable {
    private static final long serialVersionUID = 1;
    public final int crates;

    public Waybill(int crates) {
        super("desk");
        this.crates = crates;
    }
}
