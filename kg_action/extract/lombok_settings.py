"""Work out Lombok's settings for each source of a snapshot."""

from collections.abc import Callable

from kg_action.java.syntax.decoding import decode_source
from kg_action.java.syntax.lombok.config import Config, Configs
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.inputs import is_lombok_config
from kg_action.snapshot.lombok_files import with_imports


def lombok_settings(snapshot: Snapshot) -> Callable[[str], Config]:
    files, prefix = snapshot.lombok_configs, snapshot.project.prefix

    def text_of(path: str) -> str:
        return "\n".join(decode_source(content, None).text for content in with_imports(path, files))

    configs = Configs({path.rpartition("/")[0]: text_of(path) for path in filter(is_lombok_config, files)})
    return lambda path: configs.in_force_for(prefix + path)
