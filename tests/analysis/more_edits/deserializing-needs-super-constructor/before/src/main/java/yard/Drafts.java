package yard;

import static org.apache.commons.lang3.SerializationUtils.roundtrip;

public class Drafts {
    public static Waybill copyOf(Waybill bill) {
        return roundtrip(bill);
    }
}
