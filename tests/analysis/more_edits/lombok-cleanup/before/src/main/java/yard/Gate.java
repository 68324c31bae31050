package yard;

import lombok.Cleanup;

public class Gate { static int pass() { Lease.open = 1; { @Cleanup Lease l = new Lease(); } return Lease.open; } }
