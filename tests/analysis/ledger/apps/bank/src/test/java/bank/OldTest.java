package bank;

import junit.framework.TestCase;
import ledger.Sums;

public class OldTest extends TestCase {
    public void testOld() { Sums.old(); }
}
