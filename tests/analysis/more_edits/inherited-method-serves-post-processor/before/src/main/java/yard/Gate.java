package yard;

import org.springframework.stereotype.Component;

@Component
public class Gate { int n; }
