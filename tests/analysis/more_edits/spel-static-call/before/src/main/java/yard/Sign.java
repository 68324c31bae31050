package yard;

import org.springframework.beans.factory.annotation.Value;

public class Sign {
    @Value("#{T(yard.plan.Capacity).usable(50)}")
    private int spaces;

    public String text() {
        return spaces + " spaces";
    }
}
