package audit;

import ledger.Sums;
import org.testng.annotations.Test;

public class BooksTest {
    @Test public void everywhere() { Sums.everywhere(); }
}
