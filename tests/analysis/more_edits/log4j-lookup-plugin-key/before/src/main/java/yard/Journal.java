package yard;

import org.apache.logging.log4j.LogManager;

public class Journal {
    public static void arrived(String truck) {
        LogManager.getLogger("journal").info("{} arrived", truck);
    }
}
