package yard;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;

public class Copies { static Object of(Object o) throws Exception { var b = new ByteArrayOutputStream(); new ObjectOutputStream(b).writeObject(o); return new ObjectInputStream(new ByteArrayInputStream(b.toByteArray())).readObject(); } }
