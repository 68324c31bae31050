package bank;

import ledger.Sums;
import org.junit.Test;

public class AccountTest {
    @Test public void everywhere() { Sums.everywhere(); }
}
