package yard.json;

import com.fasterxml.jackson.databind.module.SimpleModule;
import yard.Offer;

class PublicView extends SimpleModule {
    @Override
    public void setupModule(SetupContext context) {
        context.setMixInAnnotations(Offer.class, OfferMask.class);
    }
}
