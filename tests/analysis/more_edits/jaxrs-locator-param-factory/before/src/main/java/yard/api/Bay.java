package yard.api;

import javax.ws.rs.*;
import yard.units.Weight;

public class Bay {
    @GET
    @Produces("text/plain")
    public String fits(@QueryParam("load") Weight load) {
        return load.kilos() <= 2000 ? "fits" : "too heavy";
    }
}
