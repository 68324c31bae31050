package yard;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.stereotype.Component;

@Component
public class Marks extends Marker implements BeanPostProcessor { public Object postProcessBeforeInitialization(Object b, String n) { return b; } }
