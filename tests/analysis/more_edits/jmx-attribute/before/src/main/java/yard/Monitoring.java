package yard;

import javax.management.MBeanServer;
import javax.management.ObjectName;

public class Monitoring {
    public static void publish(MBeanServer server, int taken) throws Exception {
        server.registerMBean(new Occupancy(taken), new ObjectName("depot:type=Lot"));
    }
}
