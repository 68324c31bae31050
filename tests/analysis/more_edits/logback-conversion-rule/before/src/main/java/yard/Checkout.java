package yard;

import org.slf4j.LoggerFactory;

public class Checkout {
    public void pay(String card) {
        LoggerFactory.getLogger("audit").info("paid with {}", card);
    }
}
