package yard;

import java.util.List;

public record Note(String owner, List<Parcel> parcels) {
}
