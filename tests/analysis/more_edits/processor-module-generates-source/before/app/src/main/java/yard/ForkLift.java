package yard;

import yard.gen.Stored;

@Stored
public class ForkLift {
}
