package yard;

public class Main { public static void main(String[] a) { new NightRate().total(); } }
