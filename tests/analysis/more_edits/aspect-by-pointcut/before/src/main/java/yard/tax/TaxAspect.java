package yard.tax;

import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;

@Aspect
public class TaxAspect {
    @Around("execution(int price*(..))")
    public Object addTax(ProceedingJoinPoint call) throws Throwable {
        return Vat.gross((Integer) call.proceed());
    }
}
