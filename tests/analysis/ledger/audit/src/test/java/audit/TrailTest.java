package audit;

import ledger.Sums;
import org.testng.annotations.Test;

@Test
public class TrailTest {
    public void audited() { Sums.audited(); }
}
