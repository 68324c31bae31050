package yard.json;

import com.fasterxml.jackson.annotation.*;

interface OfferMask {
    @JsonProperty("eur") int getPrice();
    @JsonIgnore int getMargin();
}
