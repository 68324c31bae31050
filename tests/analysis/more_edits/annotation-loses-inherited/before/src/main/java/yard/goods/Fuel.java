package yard.goods;

import yard.marks.Hazard;

@Hazard
public abstract class Fuel {
}
