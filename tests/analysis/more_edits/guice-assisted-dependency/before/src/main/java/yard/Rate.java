package yard;

import com.google.inject.Inject;

public class Rate { int n; @Inject public Rate() { n = 1; } }
