package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class MonitoringTest {
    @Test
    void holds() throws Exception {
        MBeanServer server = MBeanServerFactory.newMBeanServer();
        Monitoring.publish(server, 2);
        assertEquals(67, server.getAttribute(new ObjectName("depot:type=Lot"), "PercentFull"));
    }
}
