package yard.db;

import java.sql.Connection;
import org.h2.api.Trigger;

public class TidyPlate implements Trigger {
    @Override
    public void fire(Connection db, Object[] before, Object[] after) {
        after[0] = Plates.canonical((String) after[0]);
    }
}
