package yard;

import org.reflections.Reflections;

public class Checks {
    public static boolean allPass(int tonnes) throws ReflectiveOperationException {
        for (Class<? extends Check> type : new Reflections("yard").getSubTypesOf(Check.class)) {
            if (!type.getConstructor().newInstance().passes(tonnes)) {
                return false;
            }
        }
        return true;
    }
}
