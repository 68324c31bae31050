package yard;

import com.fasterxml.jackson.databind.module.SimpleModule;

public class Mixes extends SimpleModule { public Mixes() { setMixInAnnotation(Slot.class, Mix.class); } }
