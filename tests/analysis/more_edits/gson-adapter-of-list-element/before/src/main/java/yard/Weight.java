package yard;

import com.google.gson.annotations.JsonAdapter;

@JsonAdapter(WeightWriter.class)
public class Weight {
    final int kilos;

    Weight(int kilos) {
        this.kilos = kilos;
    }
}
