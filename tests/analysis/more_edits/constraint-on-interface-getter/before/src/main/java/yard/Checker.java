package yard;

import javax.validation.ConstraintValidator;
import javax.validation.ConstraintValidatorContext;

public class Checker implements ConstraintValidator<Checked, Object> { public void initialize(Checked c) {} public boolean isValid(Object s, ConstraintValidatorContext c) { return false; } }
