package yard;

import com.fasterxml.jackson.annotation.JsonProperty;

public interface Mix { @JsonProperty int total(); }
