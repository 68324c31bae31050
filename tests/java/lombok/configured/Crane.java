package configured;

import lombok.*;

@Data @Builder @lombok.extern.java.Log public class Crane {
    private boolean m_busy;
    private int other;

    void report() { LOG.info("crane"); }
}
