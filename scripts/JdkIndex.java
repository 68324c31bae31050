import java.io.*;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.*;
import java.util.stream.*;
import java.util.zip.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.*;

/**
 * Writes the signatures of the running JDK's exported classes.
 *
 * <pre>java scripts/JdkIndex.java kg_action/java/model/jdk.zip</pre>
 *
 * One entry per package, one line per top-level class: its name, a tab, and a ClassDeclaration of
 * kg_action/java/syntax/tree.py as JSON. The entry "modules" lists what each `import module` brings.
 */
public class JdkIndex {
    static final int NAMED = -1, ARRAY = -2, WILDCARD = -3, VARARGS = 64;
    static final Map<Modifier, Integer> FLAGS = Map.of(Modifier.PUBLIC, 1, Modifier.PROTECTED, 2,
            Modifier.PRIVATE, 4, Modifier.STATIC, 8, Modifier.FINAL, 16, Modifier.ABSTRACT, 32);
    static final Set<TypeElement> wanted = new HashSet<>();

    public static void main(String[] args) throws IOException {
        var task = (com.sun.source.util.JavacTask) ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, null, List.of("-proc:none"), null, null);
        Elements elements = task.getElements();
        elements.getTypeElement("java.lang.Object");
        Map<String, String> modules = new TreeMap<>();
        for (ModuleElement module : elements.getAllModuleElements()) {
            if (module.isUnnamed()) continue;
            modules.put(module.getQualifiedName().toString(), String.join(" ", imported(module, new TreeSet<>())));
            for (PackageElement exported : exports(module))
                for (TypeElement type : ElementFilter.typesIn(exported.getEnclosedElements())) want(type, false);
        }
        Map<String, Map<String, String>> entries = new TreeMap<>(Map.of("modules", modules));
        for (TypeElement type : wanted)
            if (type.getEnclosingElement() instanceof PackageElement owner)
                entries.computeIfAbsent(owner.getQualifiedName().toString(), name -> new TreeMap<>())
                        .put(type.getSimpleName().toString(), json(declaration(type)));
        try (var zip = new ZipOutputStream(new FileOutputStream(args[0]))) {
            for (var entry : entries.entrySet()) {
                var header = new ZipEntry(entry.getKey());
                header.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                zip.putNextEntry(header);
                for (var line : entry.getValue().entrySet())
                    zip.write((line.getKey() + "\t" + line.getValue() + "\n").getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    static List<PackageElement> exports(ModuleElement module) {
        return ElementFilter.exportsIn(module.getDirectives()).stream()
                .filter(export -> export.getTargetModules() == null).map(export -> export.getPackage()).toList();
    }

    static Set<String> imported(ModuleElement module, Set<String> packages) {
        exports(module).forEach(exported -> packages.add(exported.getQualifiedName().toString()));
        for (var requires : ElementFilter.requiresIn(module.getDirectives()))
            if (requires.isTransitive()) imported(requires.getDependency(), packages);
        return packages;
    }

    /** A hidden supertype is kept too, since public members are inherited through it. */
    static void want(TypeElement type, boolean evenIfHidden) {
        if (!(evenIfHidden || visible(type)) || !wanted.add(type)) return;
        if (type.getEnclosingElement() instanceof TypeElement outer) want(outer, true);
        Stream.concat(Stream.of(type.getSuperclass()), type.getInterfaces().stream()).forEach(parent -> {
            if (parent instanceof DeclaredType declared) want((TypeElement) declared.asElement(), true);
        });
        ElementFilter.typesIn(type.getEnclosedElements()).forEach(nested -> want(nested, false));
    }

    static boolean visible(Element element) {
        return element.getModifiers().contains(Modifier.PUBLIC) || element.getModifiers().contains(Modifier.PROTECTED);
    }

    static int flags(Element element) {
        return element.getModifiers().stream().mapToInt(modifier -> FLAGS.getOrDefault(modifier, 0)).sum();
    }

    static List<Object> declaration(TypeElement type) {
        List<Object> fields = new ArrayList<>(), methods = new ArrayList<>(), classes = new ArrayList<>();
        for (Element member : type.getEnclosedElements()) {
            if (member instanceof TypeElement nested && wanted.contains(nested)) classes.add(declaration(nested));
            else if (!visible(member)) continue;
            else if (member instanceof VariableElement field)
                fields.add(List.of(field.getSimpleName(), flags(field), reference(field.asType())));
            else if (member instanceof ExecutableElement method)
                methods.add(List.of(method.getSimpleName(), flags(method) + (method.isVarArgs() ? VARARGS : 0),
                        typeParameters(method), method.getParameters().stream().map(p -> List.of(reference(p.asType()))).toList(),
                        reference(method.getReturnType())));
        }
        String kind = type.getKind().name().toLowerCase(Locale.ROOT).replace("_type", "");
        return Arrays.asList(type.getSimpleName(), kind, flags(type), typeParameters(type),
                reference(type.getSuperclass()), references(type.getInterfaces()), fields, methods, classes);
    }

    static List<?> typeParameters(Parameterizable generic) {
        return generic.getTypeParameters().stream().map(p -> List.of(p.getSimpleName(), references(p.getBounds()))).toList();
    }

    static List<?> references(List<? extends TypeMirror> types) {
        return types.stream().map(JdkIndex::reference).toList();
    }

    static Object reference(TypeMirror type) {
        if (type == null || type.getKind() == TypeKind.NONE) return null;
        if (type.getKind() == TypeKind.ARRAY) return List.of(ARRAY, reference(((ArrayType) type).getComponentType()));
        if (type.getKind() == TypeKind.TYPEVAR) return List.of(NAMED, ((TypeVariable) type).asElement().getSimpleName());
        if (type instanceof WildcardType wildcard)
            return Arrays.asList(WILDCARD, reference(wildcard.getExtendsBound()), reference(wildcard.getSuperBound()));
        if (!(type instanceof DeclaredType declared)) return List.of(NAMED, type.getKind().name().toLowerCase(Locale.ROOT));
        var element = (TypeElement) declared.asElement();
        List<?> arguments = references(declared.getTypeArguments());
        // Only a qualifier with type arguments is kept apart from the name.
        if (reference(declared.getEnclosingType()) instanceof List<?> outer && outer.size() > 2)
            return List.of(NAMED, element.getSimpleName(), arguments, outer);
        return arguments.isEmpty() ? List.of(NAMED, element.getQualifiedName()) : List.of(NAMED, element.getQualifiedName(), arguments);
    }

    static String json(Object value) {
        if (value instanceof List<?> list) return list.stream().map(JdkIndex::json).collect(Collectors.joining(",", "[", "]"));
        return value instanceof CharSequence text ? "\"" + text + "\"" : String.valueOf(value);
    }
}
