package yard;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;

@JsonDeserialize(builder = Maker.class)
public class Slot { int n; }
