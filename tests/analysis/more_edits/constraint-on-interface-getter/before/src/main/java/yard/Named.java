package yard;

public interface Named { @Checked String getName(); }
