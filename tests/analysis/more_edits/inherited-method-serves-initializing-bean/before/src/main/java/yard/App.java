package yard;

import org.springframework.context.annotation.ComponentScan;

@ComponentScan
public class App {}
