package yard;

import com.fasterxml.jackson.databind.annotation.JsonSerialize;

public interface Priced { @JsonSerialize(using = Cents.class) Integer getFee(); }
