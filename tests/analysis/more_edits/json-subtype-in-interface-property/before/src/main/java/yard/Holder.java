package yard;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;

public interface Holder { @JsonDeserialize(as = Bolt.class) Part getPart(); }
