package yard;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import javax.validation.Constraint;
import javax.validation.Payload;

@Retention(RetentionPolicy.RUNTIME)
@Constraint(validatedBy = Checker.class)
public @interface Checked { String message() default "x"; Class<?>[] groups() default {}; Class<? extends Payload>[] payload() default {}; }
