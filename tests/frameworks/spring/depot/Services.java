package depot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import org.springframework.stereotype.Service;

@Retention(RetentionPolicy.RUNTIME)
@interface Timed {}

interface Weighing {
    int weigh(String crate);
}

@Service
class ScaleService implements Weighing {
    public int weigh(String crate) { return 1; }
    @Timed public void calibrate() {}
    protected List<String> history(String crate, int days) { return null; }
    void reset(@Timed String reason) {}
}

@Timed
@Service
class LabelService {
    public String printLabel(String text, int copies) { return text; }
    public void printAll(String[] texts) {}
}
