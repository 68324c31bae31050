package yard.jobs;

import java.util.concurrent.CompletableFuture;
import org.quartz.*;

public abstract class Chore implements Job {
    protected int days;

    public void setKeep(String period) {
        days = Periods.days(period);
    }

    protected abstract String work();

    @Override
    @SuppressWarnings("unchecked")
    public void execute(JobExecutionContext run) throws JobExecutionException {
        try {
            ((CompletableFuture<Object>) run.getScheduler().getContext().get("done")).complete(work());
        } catch (SchedulerException e) {
            throw new JobExecutionException(e);
        }
    }
}
