package yard.cli;

public class Report {
    public static void main(String[] args) {
        System.out.println(Counts.describe(args.length));
    }
}
