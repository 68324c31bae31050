package yard;

import java.io.Serializable;

public class Slot extends Row implements Serializable { Slot() { super(1); } }
