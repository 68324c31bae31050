package yard;

import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.*;
import org.quartz.*;
import org.quartz.impl.StdSchedulerFactory;

public class NightShift {
    public static Object runNow(Class<? extends Job> type, Map<String, String> data) throws Exception {
        var settings = new Properties();
        settings.setProperty("org.quartz.threadPool.threadCount", "1");
        Scheduler scheduler = new StdSchedulerFactory(settings).getScheduler();
        var done = new CompletableFuture<Object>();
        scheduler.getContext().put("done", done);
        try {
            scheduler.scheduleJob(newJob(type).usingJobData(new JobDataMap(data)).build(), newTrigger().startNow().build());
            scheduler.start();
            return done.get(20, TimeUnit.SECONDS);
        } finally {
            scheduler.shutdown(true);
        }
    }
}
