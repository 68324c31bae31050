package yard;

import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;

@ControllerAdvice
public class Failures {
    @ExceptionHandler
    public ResponseEntity<Void> failed(RuntimeException failure) {
        return ResponseEntity.status(Statuses.of(failure)).build();
    }
}
