package yard;

public class Kit implements Holder { public Part part; public Part getPart() { return part; } }
