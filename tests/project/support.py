from kg_action.project.inputs import is_build_file
from kg_action.project.lookup import Modules
from kg_action.project.reading import read_layout


def main(folder):
    return f"{folder}/src/main/java/p/A.java".lstrip("/")


def check(folder, source_set="test"):
    return f"{folder}/src/{source_set}/java/p/Check.java".lstrip("/")


def read(files, *modules):
    """Each of the modules gets a main class and a test."""
    paths = [*files, *map(main, modules), *map(check, modules)]
    builds = {path: content for path, content in files.items() if is_build_file(path)}
    return Modules(
        read_layout(paths, {path: each.encode() if isinstance(each, str) else each for path, each in builds.items()})
    )


def unknown(modules):
    return {module.folder for module in modules.layout.modules if module.is_unknown}


def pom(artifact, *inside, parent="root"):
    head = (
        f"<parent><groupId>g</groupId><artifactId>{parent}</artifactId></parent>" if parent else "<groupId>g</groupId>"
    )
    return f"<project>\n{head}\n<artifactId>{artifact}</artifactId>\n{''.join(inside)}\n</project>\n"


def needs(artifact, more="", group="g"):
    named = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
    return f"<dependencies><dependency>{named}{more}</dependency></dependencies>"


def task_of(modules, path):
    return " ".join(modules.gradle_tasks_of(path))
