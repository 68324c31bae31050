package yard;

import java.util.ArrayList;
import java.util.List;

public class Plan { List<Slot> slots = new ArrayList<>(); }
