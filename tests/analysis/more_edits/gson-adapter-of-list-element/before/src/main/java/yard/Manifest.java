package yard;

import java.util.ArrayList;
import java.util.List;

public class Manifest {
    private final List<Weight> loads = new ArrayList<>();

    public Manifest load(int kilos) {
        loads.add(new Weight(kilos));
        return this;
    }
}
