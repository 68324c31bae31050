package yard.checks;

import yard.Check;

public class NotEmpty implements Check {
    @Override
    public boolean passes(int tonnes) {
        return tonnes > 0;
    }
}
