package yard;

import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.stereotype.Component;

@Component
public class Stock extends Counter implements ApplicationListener<ApplicationEvent> {}
