package yard;

import lombok.Cleanup;

public class Gate { static int pass() { Lease.open = 1; { @Cleanup("release") Lease l = new Lease(); } return Lease.open; } }
