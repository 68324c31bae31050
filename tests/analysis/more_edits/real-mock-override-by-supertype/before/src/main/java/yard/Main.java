package yard;

public class Main { public static void main(String[] a) { Till.of(new NightRate()); } }
