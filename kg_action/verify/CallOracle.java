import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

/**
 * Records what javac binds every call in a source tree to. Writes no class files.
 *
 * <pre>java CallOracle.java ROOT OUTPUT [JAVAC OPTIONS] &lt; classpath.txt</pre>
 *
 * Rows, tab-separated:
 * <pre>
 * decl   file first_line last_line name owner_line   a type, method or constructor
 * member file first_line last_line                   an outermost method, field or initializer
 * call   file line name kind target_file target_line kind: call, new, ref
 * </pre>
 * target_file is "external" outside the tree, and "unknown" where javac cannot tell (a missing
 * dependency, a class declared twice), the target has no source (a record accessor, values())
 * or the call has none (an implicit super()). A file with a syntax error becomes
 * one member with one unknown call, named "*".
 */
public class CallOracle {
    record Place(String file, long line) {}

    static final Map<Element, Place> declared = new HashMap<>();
    // By owner. javac's own member lists drop an overload that a missing type makes look like a duplicate.
    static final Map<Element, List<Element>> methods = new HashMap<>();
    static final Set<JavaFileObject> unparsed = new HashSet<>();
    static final Set<JavaFileObject> duplicated = new HashSet<>();
    static final Set<List<Object>> ambiguous = new HashSet<>();
    static PrintWriter out;
    static Trees trees;
    static javax.lang.model.util.Types types;
    static boolean parsing = true;
    static Path root;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(null, () -> run(args), "oracle", 1L << 29);
        worker.setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        worker.start();
        worker.join();
    }

    static void run(String[] args) {
        try (var walk = Files.walk(root = Path.of(args[0]).toRealPath())) {
            List<Path> sources = walk
                    .filter(p -> p.toString().endsWith(".java") && !p.endsWith("module-info.java"))
                    .filter(Files::isRegularFile).sorted().toList();
            // Not stdout, where the JVM prints warnings of its own.
            out = new PrintWriter(args[1], StandardCharsets.UTF_8);
            JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
            var files = javac.getStandardFileManager(d -> {}, null, StandardCharsets.UTF_8);
            List<String> options = new ArrayList<>(List.of("-proc:none", "-nowarn", "-Xmaxerrs", "999999999",
                    "-XDshould-stop.ifError=ATTR", "-XDshould-stop.ifNoError=ATTR",
                    "-cp", new String(System.in.readAllBytes(), StandardCharsets.UTF_8)));
            options.addAll(Arrays.asList(args).subList(2, args.length));
            var task = (JavacTask) javac.getTask(null, files, CallOracle::note, options, null,
                    files.getJavaFileObjectsFromPaths(sources));
            trees = Trees.instance(task);
            types = task.getTypes();
            var units = task.parse();
            parsing = false;
            findDuplicates(units);
            task.analyze();
            for (var unit : units) new Declarations(unit).read();
            for (var unit : units) new Calls(unit).read();
            if (out.checkError()) throw new IOException("cannot write " + args[1]);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static void note(Diagnostic<? extends JavaFileObject> problem) {
        if (problem.getKind() != Diagnostic.Kind.ERROR || problem.getSource() == null) return;
        if (parsing) unparsed.add(problem.getSource());
        if (problem.getCode().equals("compiler.err.ref.ambiguous")) ambiguous.add(List.of(problem.getSource(), problem.getEndPosition()));
    }

    static void findDuplicates(Iterable<? extends CompilationUnitTree> units) {
        Map<String, JavaFileObject> seen = new HashMap<>();
        for (var unit : units)
            for (Tree tree : unit.getTypeDecls())
                if (tree instanceof ClassTree type) {
                    var other = seen.put(unit.getPackageName() + "." + type.getSimpleName(), unit.getSourceFile());
                    if (other != null) duplicated.addAll(List.of(other, unit.getSourceFile()));
                }
    }

    static boolean missing(TypeMirror type) {
        if (type == null || type.getKind() == TypeKind.ERROR) return true;
        return type.getKind() == TypeKind.ARRAY && missing(((ArrayType) type).getComponentType());
    }

    /** The class of a type and all its supertypes, with null standing for those that are missing. */
    static Set<Element> ancestry(TypeMirror type, Set<Element> found) {
        if (missing(type)) found.add(null);
        else if (type.getKind() == TypeKind.TYPEVAR) ancestry(((TypeVariable) type).getUpperBound(), found);
        else if (type.getKind() == TypeKind.INTERSECTION) ((IntersectionType) type).getBounds().forEach(t -> ancestry(t, found));
        else if (type.getKind() == TypeKind.DECLARED && types.asElement(type) instanceof TypeElement element && found.add(element)) {
            ancestry(element.getSuperclass(), found);
            element.getInterfaces().forEach(t -> ancestry(t, found));
        }
        return found;
    }

    static List<String> erased(List<TypeMirror> list) {
        return list.stream().map(t -> types.erasure(t).toString()).toList();
    }

    static List<TypeMirror> parameters(ExecutableElement method) {
        return method.getParameters().stream().map(Element::asType).toList();
    }

    static void row(Object... cells) {
        // The name of a type that javac recovered from an error can span lines.
        out.println(String.join("\t", Arrays.stream(cells).map(c -> c.toString().replace('\n', ' ').replace('\r', ' ')).toList()));
    }

    abstract static class FileScanner extends TreePathScanner<Void, Void> {
        final CompilationUnitTree unit;
        final String file;

        FileScanner(CompilationUnitTree unit) {
            this.unit = unit;
            this.file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace(File.separatorChar, '/');
        }

        void read() {
            if (unparsed.contains(unit.getSourceFile())) skip();
            else scan(unit, null);
        }

        abstract void skip();

        boolean written(Tree tree) {
            return trees.getSourcePositions().getEndPosition(unit, tree) > 0;
        }

        long first(Tree tree) {
            return unit.getLineMap().getLineNumber(Math.max(0, trees.getSourcePositions().getStartPosition(unit, tree)));
        }

        long last(Tree tree) {
            return unit.getLineMap().getLineNumber(Math.max(0, trees.getSourcePositions().getEndPosition(unit, tree) - 1));
        }
    }

    static class Declarations extends FileScanner {
        Declarations(CompilationUnitTree unit) {
            super(unit);
        }

        @Override
        void skip() {
            row("member", file, 1, Integer.MAX_VALUE);
        }

        @Override
        public Void visitClass(ClassTree type, Void unused) {
            methods.put(trees.getElement(getCurrentPath()), new ArrayList<>());
            if (!type.getSimpleName().isEmpty()) row("decl", file, first(type), last(type), type.getSimpleName(), first(type));
            for (Tree member : type.getMembers())
                if (!(member instanceof ClassTree) && written(member) && !local(getCurrentPath()))
                    row("member", file, first(member), last(member));
            return super.visitClass(type, unused);
        }

        @Override
        public Void visitMethod(MethodTree method, Void unused) {
            if (!written(method)) return null;
            var owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
            var name = method.getName().contentEquals("<init>") ? owner.getSimpleName() : method.getName();
            Element element = trees.getElement(getCurrentPath());
            if (element != null) methods.computeIfAbsent(element.getEnclosingElement(), e -> new ArrayList<>()).add(element);
            if (!duplicated.contains(unit.getSourceFile())) declared.put(element, new Place(file, first(method)));
            row("decl", file, first(method), last(method), name, first(owner));
            return super.visitMethod(method, unused);
        }

        boolean local(TreePath path) {
            for (Tree tree : path) if (!(tree instanceof ClassTree || tree instanceof CompilationUnitTree)) return true;
            return false;
        }
    }

    static class Calls extends FileScanner {
        Calls(CompilationUnitTree unit) {
            super(unit);
        }

        @Override
        void skip() {
            row("call", file, 1, "*", "call", "unknown", 0);
        }

        @Override
        public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
            ExpressionTree select = call.getMethodSelect();
            String name = simpleName(select);
            Element target = element(select);
            boolean chained = name.equals("this") || name.equals("super");
            if (chained) {
                ClassTree type = enclosingClass();
                name = name.equals("this") ? type.getSimpleName().toString()
                        : type.getExtendsClause() == null ? "Object" : simpleName(type.getExtendsClause());
                if (!written(call) && type.getExtendsClause() != null && !type.getSimpleName().isEmpty())
                    report(first(call), name, "new", null);
            }
            Tree receiver = select instanceof MemberSelectTree member ? member.getExpression() : null;
            if (written(call))
                report(last(select), name, chained ? "new" : "call", trusted(select, target, receiver, call.getArguments()));
            return super.visitMethodInvocation(call, unused);
        }

        @Override
        public Void visitNewClass(NewClassTree call, Void unused) {
            Element target = trees.getElement(getCurrentPath());
            boolean enumConstant = !written(call.getIdentifier());
            if (call.getClassBody() != null) target = superConstructor(call.getClassBody());
            report(first(call), simpleName(call.getIdentifier()), "new",
                    enumConstant ? null : trusted(call, target, null, call.getArguments()));
            return super.visitNewClass(call, unused);
        }

        @Override
        public Void visitMemberReference(MemberReferenceTree ref, Void unused) {
            boolean creates = ref.getMode() == MemberReferenceTree.ReferenceMode.NEW;
            report(last(ref), creates ? simpleName(ref.getQualifierExpression()) : ref.getName().toString(),
                    "ref", trusted(ref, trees.getElement(getCurrentPath()), ref.getQualifierExpression(), null));
            return super.visitMemberReference(ref, unused);
        }

        void report(long line, String name, String kind, Element target) {
            Place place = new Place("unknown", 0);
            // Error recovery invents nameless methods, and new Interface() {} leads to Object's constructor.
            if (target != null && (nameOf(target).equals(name) || name.endsWith("[]"))) {
                Element owner = target.getEnclosingElement();
                if (declared.containsKey(target)) place = declared.get(target);
                else if (!methods.containsKey(owner) && trees.getTree(owner) == null) place = new Place("external", 0);
            }
            row("call", file, line, name, kind, place.file(), place.line());
        }

        /**
         * javac's pick, or null where it may be a guess: a missing type fits every overload, and a
         * missing supertype may hold a better one. A method reference has null for its arguments.
         */
        Element trusted(Tree site, Element target, Tree receiver, List<? extends ExpressionTree> arguments) {
            if (!(target instanceof ExecutableElement method) || method.getSimpleName().isEmpty()) return null;
            List<TypeMirror> given = arguments == null ? List.of() : arguments.stream().map(this::typeOf).toList();
            if (ambiguous(site) || given.stream().anyMatch(CallOracle::missing)) return null;
            List<String> signature = erased(parameters(method));
            if (arguments != null && erased(given).equals(signature)
                    && arguments.stream().noneMatch(a -> a instanceof LambdaExpressionTree || a instanceof MemberReferenceTree))
                return method;
            Set<Element> owners = searched(method, receiver);
            if (owners.contains(null)) return null;
            boolean partial = parameters(method).stream().anyMatch(CallOracle::missing)
                    || given.stream().anyMatch(t -> ancestry(t, new HashSet<>()).contains(null));
            for (Element owner : owners)
                for (Element member : methods.containsKey(owner) ? methods.get(owner) : owner.getEnclosedElements())
                    if (member instanceof ExecutableElement rival && rival.getSimpleName().equals(method.getSimpleName())
                            && (arguments == null || rival.isVarArgs() || rival.getParameters().size() == given.size())
                            && (partial || parameters(rival).stream().anyMatch(CallOracle::missing))
                            && !erased(parameters(rival)).equals(signature)) return null;
            return method;
        }

        /** The types in which the method's overloads are looked up. */
        Set<Element> searched(ExecutableElement method, Tree receiver) {
            Element owner = method.getEnclosingElement();
            if (method.getKind() != ElementKind.CONSTRUCTOR) {
                if (receiver != null) return ancestry(typeOf(receiver), new HashSet<>());
                for (TreePath path = getCurrentPath(); path != null; path = path.getParentPath())
                    if (path.getLeaf() instanceof ClassTree && trees.getElement(path) instanceof TypeElement type) {
                        Set<Element> found = ancestry(type.asType(), new HashSet<>());
                        if (found.contains(owner)) return found;
                    }
            }
            return Collections.singleton(owner);
        }

        boolean ambiguous(Tree site) {
            return ambiguous.contains(List.of(unit.getSourceFile(), trees.getSourcePositions().getEndPosition(unit, site)));
        }

        ClassTree enclosingClass() {
            TreePath path = getCurrentPath();
            while (!(path.getLeaf() instanceof ClassTree)) path = path.getParentPath();
            return (ClassTree) path.getLeaf();
        }

        TypeMirror typeOf(Tree tree) {
            return trees.getTypeMirror(new TreePath(getCurrentPath(), tree));
        }

        Element superConstructor(ClassTree body) {
            for (Tree member : body.getMembers())
                if (member instanceof MethodTree method && method.getName().contentEquals("<init>") && method.getBody() != null)
                    for (var statement : method.getBody().getStatements())
                        if (statement instanceof ExpressionStatementTree s && s.getExpression() instanceof MethodInvocationTree call)
                            return element(call.getMethodSelect());
            return null;
        }

        Element element(Tree tree) {
            return trees.getElement(new TreePath(getCurrentPath(), tree));
        }

        static String nameOf(Element target) {
            return (target.getKind() == ElementKind.CONSTRUCTOR ? target.getEnclosingElement() : target).getSimpleName().toString();
        }

        static String simpleName(Tree type) {
            if (type instanceof ParameterizedTypeTree generic) return simpleName(generic.getType());
            if (type instanceof AnnotatedTypeTree annotated) return simpleName(annotated.getUnderlyingType());
            // A tree's own toString() escapes non-ASCII letters.
            if (type instanceof IdentifierTree identifier) return identifier.getName().toString();
            return type instanceof MemberSelectTree member ? member.getIdentifier().toString() : type.toString();
        }
    }
}
