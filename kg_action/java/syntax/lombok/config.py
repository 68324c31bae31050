"""Read `lombok.config`. Each file's settings apply to its folder and all below, on top of those from above."""

from collections.abc import Mapping

# Keys are in lower case, as Lombok ignores their case. A list has commas between its items.
Config = dict[str, str]

_STOP = "config.stopbubbling"
# Only these change what Lombok generates in a way that we model. Editing any other costs no parsing.
_KNOWN = (
    "lombok.accessors.",
    "lombok.builder.classname",
    "lombok.fielddefaults.",
    "lombok.fieldnameconstants.",
    "lombok.getter.noisprefix",
    "lombok.log.",
    "lombok.noargsconstructor.extraprivate",
)


class Configs:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` gives the content of each lombok.config, after what it imports, by its folder."""
        self._texts = texts
        self._by_folder: dict[str, Config] = {}

    def in_force_for(self, path: str) -> Config:
        folder = path.rpartition("/")[0]
        if folder not in self._by_folder:
            above = self.in_force_for(folder) if folder else {}
            self._by_folder[folder] = _applied(self._texts[folder], above) if folder in self._texts else above
        return self._by_folder[folder]


def _applied(text: str, above: Config) -> Config:
    lines = [line.strip().partition("=") for line in text.split("\n") if not line.lstrip().startswith("#")]
    settings = [(key.strip().lower(), value.strip()) for key, _, value in lines]
    config = {} if any(key == _STOP and value.lower() == "true" for key, value in settings) else dict(above)
    for key, value in settings:
        if key.startswith("clear "):
            config.pop(key.split()[1], None)
        elif key.startswith(_KNOWN) and key.endswith(("+", "-")):
            name = key[:-1].strip()
            items = [item for item in config[name].split(",") if item != value] if name in config else []
            config[name] = ",".join([*items, value] if key.endswith("+") else items)
        elif key.startswith(_KNOWN):
            config[key] = value.lower() if value.lower() in ("true", "false") else value
    return config
