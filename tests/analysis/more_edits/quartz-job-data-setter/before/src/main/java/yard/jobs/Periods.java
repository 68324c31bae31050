package yard.jobs;

class Periods {
    static int days(String period) {
        return period.equals("week") ? 7 : 1;
    }
}
