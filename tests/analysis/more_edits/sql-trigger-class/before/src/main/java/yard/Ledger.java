package yard;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;

public class Ledger {
    public static String store(String plate) throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:;INIT=RUNSCRIPT FROM 'classpath:schema.sql'")) {
            var insert = db.prepareStatement("insert into visit values (?)");
            insert.setString(1, plate);
            insert.executeUpdate();
            ResultSet rows = db.createStatement().executeQuery("select plate from visit");
            rows.next();
            return rows.getString(1);
        }
    }
}
