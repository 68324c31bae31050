"""List the files whose string literals fit a pattern. No key of the store stands for that, so the list is saved."""

import re

from kg_action.extract import cache as tables
from kg_action.extract.packing import pack, unpack
from kg_action.store.store import Store


def files_with_literals(store: Store, name: str, pattern: str) -> list[str]:
    """After an edit, only the changed files are searched. The pattern sees the literals as they are written."""
    name, search = f"literals of {name}", re.compile(pattern.encode()).search
    piece = next(store.saved.find(name, "", unpack), None)
    changed = [path for path in (piece.edits.mentions if piece else store.paths) if path in store.paths]
    contents = store.records.values(tables.STRINGS, changed) if changed else []
    kept = [path for path in piece.value if path not in piece.edits.mentions] if piece else []
    found = sorted([*kept, *(path for path, content in zip(changed, contents, strict=True) if search(content))])
    if not piece or (piece.edits.mentions and piece.is_worth_saving_again):
        store.saved.save(name, pack(found))
    return store.saved.hold(name, found, "")
