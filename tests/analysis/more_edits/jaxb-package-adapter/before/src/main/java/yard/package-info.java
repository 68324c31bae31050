@XmlJavaTypeAdapter(value = DayAdapter.class, type = LocalDate.class)
package yard;

import java.time.LocalDate;
import javax.xml.bind.annotation.adapters.XmlJavaTypeAdapter;
