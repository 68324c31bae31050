package yard;

import org.springframework.context.ApplicationEvent;

public class Counter { public int n; public void onApplicationEvent(ApplicationEvent e) { n = 3; } }
