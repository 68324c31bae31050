package yard;

import java.lang.reflect.Method;
import java.util.List;
import org.testng.annotations.DataProvider;
import yard.data.Samples;

public abstract class Tabled {
    @DataProvider
    public Object[][] samples(Method test) throws Exception {
        var values = (List<?>) Samples.class.getMethod(test.getName()).invoke(null);
        return values.stream().map(value -> List.of(value).toArray()).toArray(Object[][]::new);
    }
}
