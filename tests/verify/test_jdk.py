import os

import pytest

from kg_action.verify.jdk import NoJdk, find_jdk, parse_classpath

needs_sh = pytest.mark.skipif(os.name == "nt", reason="the stand-in for java is a shell script")


def java_home(folder, modules):
    java = folder / "bin/java"
    java.parent.mkdir(parents=True)
    java.write_text(f"#!/bin/sh\necho {modules}\n")
    java.chmod(0o755)
    return folder


@needs_sh
def test_java_home_comes_before_path(tmp_path):
    home, other = java_home(tmp_path / "a", "jdk.compiler@21.0.2"), java_home(tmp_path / "b", "jdk.compiler@25-ea")
    assert find_jdk({"JAVA_HOME": str(home), "PATH": str(other / "bin")}) == (home / "bin/java", "21.0.2")
    assert find_jdk({"JAVA_HOME": str(tmp_path), "PATH": str(other / "bin")}) == (other / "bin/java", "25")


@needs_sh
def test_an_old_jdk_and_a_bare_runtime_are_named(tmp_path):
    old, runtime = java_home(tmp_path / "a", "jdk.compiler@11.0.9"), java_home(tmp_path / "b", "java.base@21")
    with pytest.raises(NoJdk, match=r"java is JDK 11\.0\.9; .*java has no usable compiler"):
        find_jdk({"JAVA_HOME": str(old), "PATH": str(runtime / "bin")})


def test_classpath_wildcards_are_expanded_and_absent_entries_named(tmp_path):
    for name in ("b.JAR", "a.jar", "notes.txt"):
        (tmp_path / name).touch()
    entries, absent = parse_classpath(os.pathsep.join([str(tmp_path / "*"), "", "nowhere.jar", str(tmp_path)]))
    assert (entries, absent) == ([tmp_path / "a.jar", tmp_path / "b.JAR", tmp_path], ["nowhere.jar"])
