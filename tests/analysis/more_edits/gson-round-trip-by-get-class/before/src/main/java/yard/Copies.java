package yard;

import com.google.gson.Gson;

public class Copies { @SuppressWarnings("unchecked") static <T> T of(T t) { Gson g = new Gson(); return (T) g.fromJson(g.toJson(t), t.getClass()); } }
