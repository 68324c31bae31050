package judge;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.springframework.aop.aspectj.AspectJExpressionPointcut;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Starts the depot in real Spring, and prints its routes and events. Then answers each request or pointcut on its input. */
public class Judge {
    private static String publisher;

    public static void ran() {
        System.out.println("event\t" + publisher + "\t" + new Throwable().getStackTrace()[1].getMethodName());
    }

    public static void main(String[] arguments) throws Exception {
        List<Class<?>> beans = new ArrayList<>();
        for (String file : new File(arguments[0], "depot").list()) {
            Class<?> type = Class.forName("depot." + file.replace(".class", ""));
            if (!Modifier.isAbstract(type.getModifiers()) && AnnotatedElementUtils.isAnnotated(type, Component.class)) beans.add(type);
        }
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext(beans.toArray(new Class<?>[0]));

        RequestMappingHandlerMapping mapping = new RequestMappingHandlerMapping();
        // These are the defaults from Spring 6 on.
        mapping.setUseSuffixPatternMatch(false);
        mapping.setUseTrailingSlashMatch(false);
        mapping.setApplicationContext(context);
        mapping.afterPropertiesSet();
        mapping.getHandlerMethods().forEach((info, handler) -> {
            for (String pattern : info.getPatternsCondition().getPatterns()) {
                if (info.getMethodsCondition().isEmpty()) System.out.println("route\tANY " + pattern + "\t" + name(handler.getMethod()));
                for (RequestMethod verb : info.getMethodsCondition().getMethods()) System.out.println("route\t" + verb + " " + pattern + "\t" + name(handler.getMethod()));
            }
        });

        Object gate = context.getBean("gate");
        for (Method method : gate.getClass().getDeclaredMethods()) {
            if (!Modifier.isPublic(method.getModifiers())) continue;
            publisher = method.getName();
            method.setAccessible(true);
            method.invoke(gate);
        }

        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] question = line.split("\t");
            if (question[0].equals("request")) System.out.println(line + "\t" + handlerOf(mapping, question[1]));
            else for (Class<?> bean : beans) printAdvised(question[1], bean);
        }
    }

    private static String handlerOf(RequestMappingHandlerMapping mapping, String line) {
        String[] parts = line.split("[ ?]");
        MockHttpServletRequest request = new MockHttpServletRequest(parts[0], parts[1]);
        for (String pair : parts.length > 2 ? parts[2].split("&") : new String[0]) request.addParameter(pair.split("=")[0], pair.split("=")[1]);
        try {
            HandlerExecutionChain chain = mapping.getHandler(request);
            return chain == null ? "none" : name(((HandlerMethod) chain.getHandler()).getMethod());
        } catch (IllegalStateException ambiguous) {
            return "several";
        } catch (Exception refused) {
            return "none";
        }
    }

    private static void printAdvised(String expression, Class<?> bean) {
        AspectJExpressionPointcut pointcut = new AspectJExpressionPointcut();
        pointcut.setExpression(expression);
        for (Method method : bean.getDeclaredMethods()) {
            if (bean.getName().endsWith("Service") && pointcut.matches(bean) && pointcut.matches(method, bean)) System.out.println("pointcut\t" + expression + "\t" + name(method));
        }
    }

    private static String name(Method method) {
        return method.getDeclaringClass().getName().replace('$', '.') + "#" + method.getName();
    }
}
