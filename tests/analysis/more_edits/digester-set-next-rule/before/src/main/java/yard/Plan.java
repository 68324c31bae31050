package yard;

public class Plan {
    private int spaces;

    public void addLane(Lane lane) {
        spaces += Spaces.in(lane.metres);
    }

    public int spaces() {
        return spaces;
    }

    public static class Lane {
        private int metres;
        public void setMetres(int metres) {
            this.metres = metres;
        }
    }
}
