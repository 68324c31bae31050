package yard;

import com.fasterxml.jackson.annotation.JsonValue;

public abstract class Mix { @JsonValue abstract String text(); }
