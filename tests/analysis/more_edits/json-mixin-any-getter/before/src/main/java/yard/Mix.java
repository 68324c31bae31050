package yard;

import java.util.Map;

public interface Mix { @com.fasterxml.jackson.annotation.JsonAnyGetter Map<String, Integer> extras(); }
