package configured.inner;

import lombok.*;

@Data @lombok.experimental.FieldNameConstants public class Winch {
    private int ropeLength;
}
