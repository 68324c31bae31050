package yard;

public class Office { void work() { new Loader().afterPropertiesSet(); } }
