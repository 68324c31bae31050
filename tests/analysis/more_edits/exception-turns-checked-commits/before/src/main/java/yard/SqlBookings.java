package yard;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import yard.errors.NoSuchSlot;

@Transactional
public class SqlBookings implements Bookings {
    private final JdbcTemplate jdbc;

    public SqlBookings(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public void book(int slot) throws Exception {
        jdbc.update("insert into booking values (?)", slot);
        if (slot > 8) {
            throw new NoSuchSlot();
        }
    }

    @Override
    public int count() {
        return jdbc.queryForObject("select count(*) from booking", Integer.class);
    }
}
