"""Text that names the symbols without calling them: what grep finds and a graph must not."""

from random import Random

_COMMENTS = (
    "// AuditLog.append(id) used to be called here.",
    "// TODO: call process(id) before save(id, total), then AuditLog.append(id).",
    "/* repository.save(id, total); AuditLog.append(id, total); */",
)
_STRINGS = ("AuditLog.append(event) failed", "retry process(id) after find(id)", "see append(String) and amount()")
_JAVADOC = "/** See {@code AuditLog.append(String)}, which {@code process(id)} may reach. */"

# Dead code is still code: its one call is an edge, though not to the hub.
_DEAD_CODE = """
    private static final String HINT = "@text";

    private static final class Retired {  //: $@role.Retired
        static void append(String event) {  //: append(String)
            System.err.println(event);
        }

        static void replay() {  //: replay()
            if (false) {
                append(HINT);  //> $@role.Retired#append(String)
            }
        }
    }"""


def add_noise(template: str, role: str, random: Random) -> str:
    *lines, closing_brace = template.strip("\n").split("\n")
    noisy = [_JAVADOC]
    for line in lines:
        noisy.append(line)
        if "{  //: " in line and line.startswith(" ") and random.random() < 0.5:
            noisy.append(" " * 8 + random.choice(_COMMENTS))
    if " class " in f" {lines[0]}" and random.random() < 0.5:
        noisy.append(_DEAD_CODE.replace("@role", role).replace("@text", random.choice(_STRINGS)))
    return "\n".join([*noisy, closing_brace])
