package yard;

import static org.springframework.core.io.support.SpringFactoriesLoader.loadFactories;

public class Checks {
    public static boolean admit(String plate) {
        return loadFactories(Check.class, Checks.class.getClassLoader()).stream().allMatch(check -> check.passes(plate));
    }
}
