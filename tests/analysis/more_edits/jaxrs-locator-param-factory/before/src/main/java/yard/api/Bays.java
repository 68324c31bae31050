package yard.api;

import javax.ws.rs.*;

@Path("bays")
public class Bays {
    @Path("{id}")
    public Object bay() {
        return Bay.class;
    }
}
