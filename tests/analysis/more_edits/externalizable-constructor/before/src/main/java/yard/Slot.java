package yard;

public class Slot implements java.io.Externalizable { int made; public Slot() { made = 1; } public Slot(int x) {} public void writeExternal(java.io.ObjectOutput o) {} public void readExternal(java.io.ObjectInput i) {} }
