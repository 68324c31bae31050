package depot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

interface Urgent {}

class Arrival {}

class LateArrival extends Arrival implements Urgent {}

class Receipt {}

class Departure extends ApplicationEvent {
    Departure() { super("depot"); }
}

@Retention(RetentionPolicy.RUNTIME)
@EventListener(Receipt.class)
@interface OnReceipt {}

@Component
class Gate {
    @Autowired ApplicationEventPublisher events;

    public void arrive() { events.publishEvent(new Arrival()); }
    public void arriveLate() { Arrival late = new LateArrival(); events.publishEvent(late); }
    public void depart() { announce(new Departure()); }
    public void sign() { relay(new Receipt()); }

    private void relay(Object event) { announce(event); }
    private void announce(Object event) { events.publishEvent(event); }
}

@Component
class Office implements ApplicationListener<Departure> {
    @EventListener public void onArrival(Arrival arrival) { judge.Judge.ran(); }
    @EventListener public void onLate(LateArrival arrival) { judge.Judge.ran(); }
    @EventListener public void onUrgent(Urgent event) { judge.Judge.ran(); }
    @EventListener({Departure.class, Receipt.class}) public void onEither() { judge.Judge.ran(); }
    @OnReceipt public void onReceipt() { judge.Judge.ran(); }
    @Override public void onApplicationEvent(Departure event) { judge.Judge.ran(); }
    public void onApplicationEvent(Arrival overload) { judge.Judge.ran(); }
}
