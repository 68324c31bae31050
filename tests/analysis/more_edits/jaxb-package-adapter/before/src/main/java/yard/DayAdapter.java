package yard;

import java.time.LocalDate;
import javax.xml.bind.annotation.adapters.XmlAdapter;

public class DayAdapter extends XmlAdapter<String, LocalDate> {
    @Override
    public LocalDate unmarshal(String text) {
        return LocalDate.parse(text, Days.format());
    }

    @Override
    public String marshal(LocalDate day) {
        return day.format(Days.format());
    }
}
