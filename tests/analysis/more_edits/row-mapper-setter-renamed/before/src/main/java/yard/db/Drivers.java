package yard.db;

import yard.Driver;

public class Drivers extends Table<Driver> {
    public Driver onDuty() {
        return one("select 'Ana' as full_name");
    }
}
