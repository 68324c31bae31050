package yard;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

public class Links {
    public static <T> T of(Class<T> pages) {
        return pages.cast(Proxy.newProxyInstance(pages.getClassLoader(), new Class<?>[] {pages}, Links::link));
    }

    private static Object link(Object proxy, Method method, Object[] values) {
        return "/" + method.getName() + "?" + method.getParameters()[0].getName() + "=" + values[0];
    }
}
