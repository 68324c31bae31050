package yard;

import com.google.inject.Inject;
import com.google.inject.assistedinject.Assisted;

public class Job { int n; @Inject public Job(@Assisted int x) { n = x; } }
