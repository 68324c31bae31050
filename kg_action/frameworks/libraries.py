"""Say what is known of a library. One that is not listed may do anything, so these tables only ever narrow a selection.

A key is a package, a class or `Class#member`, and the longest one that fits decides.
"""

from enum import IntEnum
from functools import cache

from kg_action.graph import ids


class Conduct(IntEnum):
    """Each may do all that the one before it does."""

    INERT = 0  # It calls only the methods that an object overrides.
    REFLECTS = 1  # It may create a class that it is told of, and run the accessors and annotated members of an object.
    UNKNOWN = 2  # It may also start the application, or send it a request.
    NETWORK = 3  # It is known to send requests, and we cannot read which.


def _words(text: str) -> list[str]:
    return text.split()


_INERT = _words("""
    java javax.annotation javax.crypto javax.net javax.security javax.swing jdk sun java.lang.reflect.Array
    junit org.junit org.opentest4j org.testng org.hamcrest org.assertj com.google.common.truth net.jqwik
    org.mockito org.easymock org.awaitility org.slf4j org.apache.commons.logging org.apache.logging.log4j.Logger
    org.apache.logging.log4j.LogManager org.apache.log4j.Logger lombok
    org.apache.commons.lang3 org.apache.commons.lang org.apache.commons.io org.apache.commons.codec
    org.apache.commons.collections4 com.google.common.base com.google.common.cache com.google.common.collect
    com.google.common.hash com.google.common.io com.google.common.primitives com.google.common.util
    org.objectweb.asm org.aopalliance
    org.joda.time reactor.core reactor.test reactor.util io.reactivex org.reactivestreams
    org.springframework.util org.springframework.http org.springframework.data.domain
""")
_REFLECTS = _words("""
    javax java.beans java.lang.reflect java.lang.invoke java.lang.instrument java.lang.management java.rmi
    java.lang.ClassLoader java.net.URLClassLoader java.util.ServiceLoader java.util.ResourceBundle
    java.lang.ProcessBuilder java.lang.Runtime#exec java.sql java.util.logging.LogManager java.security.Security
    java.io.ObjectInputStream java.io.ObjectOutputStream java.io.ObjectStreamClass java.io.ObjectInput
    java.io.ObjectOutput sun.misc.Unsafe java.util.concurrent.atomic.AtomicIntegerFieldUpdater
    java.util.concurrent.atomic.AtomicLongFieldUpdater java.util.concurrent.atomic.AtomicReferenceFieldUpdater
    org.junit.runner org.junit.platform org.junit.jupiter.api.extension.ExtensionContext org.testng.TestNG
    org.hamcrest.beans org.mockito.internal org.apache.commons.lang3.builder org.apache.commons.lang3.reflect
    org.apache.commons.lang3.ClassUtils org.apache.commons.lang3.SerializationUtils org.apache.commons.lang.builder
    org.apache.commons.lang.reflect org.apache.commons.lang.ClassUtils org.apache.commons.lang.SerializationUtils
    org.springframework.util.ReflectionUtils org.springframework.util.ClassUtils org.springframework.http.converter
    org.springframework.util.SerializationUtils org.springframework.http.codec org.springframework.util.MethodInvoker
    org.springframework org.apache.commons com.google.common com.google.protobuf com.google.gson com.google.inject
    com.fasterxml.jackson tools.jackson org.yaml org.json com.jayway.jsonpath org.skyscreamer org.xmlunit org.w3c
    org.xml org.hibernate org.apache.ibatis org.mybatis org.mapstruct org.h2 org.testcontainers io.micrometer
    ch.qos.logback org.apache.logging org.apache.log4j io.swagger jakarta io.restassured io.netty.buffer
""")
_UNKNOWN = _words("""
    com.google.common.collect.testing org.springframework.graphql
    org.springframework.cloud org.springframework.ws org.springframework.web.service
    jakarta.enterprise javax.enterprise jakarta.ejb javax.ejb jakarta.jws javax.jws
""")
_NETWORK = _words("""
    java.net.URL#openConnection java.net.Socket#<init> java.nio.channels.SocketChannel#open
    okhttp3.Call okhttp3.OkHttpClient#newCall retrofit2.Call retrofit2.Retrofit feign.Feign kong.unirest
    org.apache.http.client org.apache.http.impl.client org.apache.hc.client5 org.eclipse.jetty.client
    jakarta.ws.rs.client javax.ws.rs.client org.openqa.selenium com.codeborne.selenide com.microsoft.playwright
    org.htmlunit com.gargoylesoftware.htmlunit com.intuit.karate io.grpc.ManagedChannelBuilder
    io.micronaut.http.client
""")
_CONDUCT = {
    key: conduct for conduct, keys in zip(Conduct, (_INERT, _REFLECTS, _UNKNOWN, _NETWORK), strict=True) for key in keys
}
# A file with a wildcard import knows a library's class only by its simple name.
_INERT_NAMES = frozenset(
    _words("""
    Assert Assertions Assume Assumptions Arguments DynamicTest TestCase MatcherAssert Matchers CoreMatchers Mockito
    BDDMockito ArgumentCaptor ArgumentMatchers InOrder MockitoAnnotations Logger LoggerFactory Test Before After
    BeforeClass AfterClass BeforeEach AfterEach BeforeAll AfterAll BeforeMethod AfterMethod DisplayName Disabled
    Ignore Tag Nested Order Timeout RepeatedTest TestFactory ParameterizedTest ValueSource CsvSource MethodSource
    DataProvider RunWith Mock Spy Captor InjectMocks Data Getter Setter Builder ToString EqualsAndHashCode
    NoArgsConstructor AllArgsConstructor RequiredArgsConstructor SneakyThrows
    """)
)
# These methods of inert libraries reflect, whatever they are called on.
_REFLECTING_STARTS = (
    *("extracting", "flatExtracting", "extractProperty", "filteredOn", "usingRecursive", "usingFieldByField"),
    *("usingElementComparator", "isEqualToComparing", "isEqualToIgnoringGiven", "isEqualToIgnoringNull"),
    *("hasField", "hasProperty", "hasNoNullFields", "hasAllNullFields", "hasDeclared", "hasOnly", "hasMethods"),
    *("hasPublic", "hasAnnotation", "samePropertyValuesAs", "refEq", "spy", "useConstructor", "delegatesTo"),
)
# The other methods of `Class` say no more than the code does that names the class.
_CLASS = "java.lang.Class#"
_ON_CLASS = (
    *("forName", "newInstance", "getDeclared", "getMethod", "getField", "getConstructor", "getAnnot", "isAnnotationP"),
    *("getClasses", "getRecordComponents", "getPermittedSubclasses", "getEnumConstants", "getGeneric"),
)

LOADING = (f"{_CLASS}forName(?)", "java.lang.ClassLoader#loadClass(?)", "java.net.URLClassLoader#loadClass(?)")
INVOKING = ("java.lang.reflect.Method#invoke", "java.lang.invoke.MethodHandle")
# These reflect, but call only accessors and annotated members. Any other may call a method by a convention of its own.
WITHOUT_CONVENTIONS = (
    *("java.lang.", "java.util.", "java.io.", "java.net.", "java.sql.", "javax.sql.", "sun.", "org.w3c", "org.xml."),
    *("com.fasterxml.jackson", "tools.jackson", "com.google.", "org.yaml", "org.json", "com.jayway", "org.skyscreamer"),
    *("org.apache.commons.lang3.builder", "org.junit", "org.mockito", "org.assertj", "org.hamcrest", "io.netty"),
    *("io.restassured", "io.micrometer", "io.swagger", "jakarta.inject", "javax.inject", "jakarta.servlet"),
    *(f"org.springframework.{each}" for each in ("web", "test", "mock", "security", "http", "dao", "transaction")),
)
READING_DATA = (
    *(
        f"{_CLASS}getResource",
        "java.lang.ClassLoader#getResource",
        "java.lang.ClassLoader#getSystemResource",
        "java.io.FileInputStream",
        "java.nio.file.Files#",
    ),
    *("java.util.Base64.Decoder", "java.util.HexFormat#parse"),
)
WALKING = (
    *(f"java.nio.file.Files#{name}" for name in ("walk", "list", "find", "newDirectoryStream")),
    *("java.io.File#list", "org.apache.commons.io.FileUtils#listFiles", "java.lang.ClassLoader#getResources"),
)
# A test may send a request with one of these, though mostly it does something else.
MAYBE_REQUESTING = (
    *("java.net.URL#openStream", "java.net.URL#getContent", "org.springframework.web.servlet.DispatcherServlet"),
    "org.springframework.web.reactive.DispatcherHandler",
)
LAUNCHING = ("org.junit.runner.", "org.junit.platform.", "org.testng.TestNG", "junit.framework.TestSuite#run")
SPAWNING = ("java.lang.ProcessBuilder", "java.lang.Runtime#exec", "org.apache.commons.exec")
# These read resources that the code need not name, as may a library that is not known.
CONFIGURING = (
    *(f"{root}.{each}" for root in ("javax", "jakarta") for each in ("persistence", "validation", "naming", "xml")),
    *("java.util.ResourceBundle", "java.sql.DriverManager", "org.hibernate", "org.apache.ibatis", "org.mybatis"),
    *("org.h2", "com.google.common.io.Resources", "org.apache.commons.configuration", "org.apache.commons.digester"),
    *(f"org.springframework.{each}" for each in ("core.io", "beans.factory.xml", "jdbc.datasource", "orm", "batch")),
)
# These read the classes or the sources themselves, so no edit is sure to leave them cold.
SCANNING = (
    *("com.tngtech.archunit", "org.reflections", "io.github.classgraph", "jdepend", "org.springframework.modulith"),
    *("com.google.common.reflect.ClassPath", "com.github.javaparser", "com.puppycrawl", "spoon.", "japicmp."),
    *("org.objectweb.asm.ClassReader", "org.apache.bcel", "javassist.ClassPool", "org.jboss.jandex", "com.openpojo"),
    *("org.springframework.context.annotation.ClassPathScanning", "org.springframework.core.type.classreading"),
    *("com.google.common.testing.AbstractPackageSanityTests", "guru.nidi.codeassert", "org.jmolecules"),
    "org.junit.extensions.cpsuite",
)
# Text files call the methods that bear the annotations of these.
WITH_STEPS = ("io.cucumber", "cucumber.", "org.jbehave", "com.thoughtworks.gauge")
LOGGING = ("org.slf4j", "org.apache.commons.logging", "org.apache.log", "java.util.logging", "java.lang.System.Logger")
# Loggers and runners find the files whose names start so, without a call that could show it.
FOR_LOGGERS = ("logback", "log4j", "logging.", "commons-logging.")
FOR_CONTAINERS = ("application.", "application-", "bootstrap.", "bootstrap-", "spring.", "org.springframework.boot.")
FOR_PERSISTENCE = ("persistence.xml", "orm.xml", "hibernate.cfg.xml")
PERSISTING = (
    "javax.persistence.Persistence#",
    "jakarta.persistence.Persistence#",
    "org.hibernate.",
    "org.springframework.orm.jpa.Local",
)
FOR_RUNNERS = ("junit-platform.", "testng", "org.mockito.", "MANIFEST.MF", "aop.xml")

# These annotations speak to a tool or a reader, or act only when something else calls the member.
_PASSIVE = tuple(
    _words("""
    java. lombok. org.junit. org.testng. org.mockito. org.easymock. net.jqwik. org.junitpioneer. org.apiguardian.
    org.jetbrains.annotations. org.jspecify. org.checkerframework. edu.umd.cs. com.google.errorprone. net.jcip.
    com.google.common.annotations. com.google.j2objc. javax.annotation.concurrent. org.springframework.lang.
    io.swagger. org.eclipse.microprofile.openapi. springfox. io.qameta.allure. io.micrometer.
    jakarta.validation.Valid javax.validation.Valid jakarta.annotation.security. javax.annotation.security.
    jakarta.transaction. javax.transaction. org.springframework.transaction.annotation.
    org.springframework.cache.annotation. org.springframework.security.access. org.springframework.validation.
    org.springframework.scheduling.annotation.Async org.springframework.retry.annotation.Retryable
    """)
)
# Many libraries and projects declare their own of these.
_FOR_CHECKERS = frozenset(
    _words("""
    Nullable NonNull Nonnull NotNull NullMarked Contract CheckReturnValue CanIgnoreReturnValue VisibleForTesting
    Generated
    """)
)


@cache
def conduct_of(target: str) -> Conduct | None:
    """Judge a class, a member or a package outside the project. Return None where its package is not known."""
    cls, _, member = target.removesuffix(ids.LIBRARY_PARAMETERS).partition("#")
    if target.startswith(_CLASS):
        return Conduct.REFLECTS if member.startswith(_ON_CLASS) else Conduct.INERT
    found: Conduct | None
    if cls[:1].islower():
        parts = cls.split(".")
        keys = (f"{cls}#{member}", *(".".join(parts[:end]) for end in range(len(parts), 0, -1)))
        found = next((_CONDUCT[key] for key in keys if key in _CONDUCT), Conduct.UNKNOWN)
    else:
        found = None if cls.partition(".")[0] not in _INERT_NAMES else Conduct.INERT
    return Conduct.REFLECTS if not found and member.startswith(_REFLECTING_STARTS) else found


@cache
def is_passive(annotation: str) -> bool:
    """Say whether an annotation is known to give nobody a reason to create its class, or to run its member."""
    if annotation.endswith(".Include"):
        return False  # What Lombok generates calls the member.
    return ids.type_name(annotation) in _FOR_CHECKERS or annotation.startswith(_PASSIVE) or annotation in _INERT_NAMES


def maker_of(name: str) -> str:
    """Return the start of a package, which all the parts of a library or a project share."""
    return ".".join(name.split(".")[:2])


def is_listed(package: str) -> bool:
    return maker_of(package) in _MAKERS or package.partition(".")[0] in _MAKERS


_MAKERS = frozenset(map(maker_of, (*_CONDUCT, *SCANNING, *WITH_STEPS, *CONFIGURING, *LOGGING)))
