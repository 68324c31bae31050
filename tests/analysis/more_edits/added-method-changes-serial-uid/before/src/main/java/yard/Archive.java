package yard;

import java.io.InputStream;
import java.io.ObjectInputStream;
import java.util.Base64;

public class Archive {
    public static Object restore(InputStream encoded) throws Exception {
        try (var in = new ObjectInputStream(Base64.getMimeDecoder().wrap(encoded))) {
            return in.readObject();
        }
    }
}
