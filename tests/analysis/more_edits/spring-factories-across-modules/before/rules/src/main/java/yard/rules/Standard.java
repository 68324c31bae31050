package yard.rules;

import yard.Check;

public class Standard {
    public static class Length implements Check {
        @Override
        public boolean passes(String plate) {
            return Plates.bare(plate).length() <= 6;
        }
    }
}
