package yard;

import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

@Component
public class Stock extends Loader implements InitializingBean {}
