"""Reads a pack from `NAME.toml`, or from the TOML files of a folder `NAME`."""

import hashlib
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from corrag.errors import InvalidInput
from corrag.packs.pack import Pack
from corrag.packs.profile import EVERYTHING
from corrag.packs.schema import PackFile, People
from corrag.packs.vocabulary import Concept, Vocabulary

_BUILT_IN = Path(__file__).parent / "builtin"


def pack_names(folder: Path) -> list[str]:
    return sorted(_places(folder))


def load_pack(name: str, folder: Path) -> Pack:
    """The pack in `folder`, else the built-in one. It is read again only when its files change."""
    places = _places(folder)
    if name not in places:
        raise InvalidInput(f"There is no pack '{name}'. Use one of: {', '.join(sorted(places))}.")
    stats = ((file, file.stat()) for file in places[name])
    return _load(name, tuple((file, stat.st_mtime_ns, stat.st_size) for file, stat in stats))


def _places(folder: Path) -> dict[str, list[Path]]:
    places: dict[str, list[Path]] = {}
    for root in (_BUILT_IN, folder):
        places |= {file.stem: [file] for file in _toml_files(root)}
        inner = ((path.name, _toml_files(path)) for path in root.glob("[!.]*") if path.is_dir())
        places |= {name: files for name, files in inner if files}
    return places


def _toml_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))


def _broken(file: Path, field: str, cause: object) -> InvalidInput:
    return InvalidInput(
        f"The pack file {file.parent.name}/{file.name} is broken: {field}: {cause}."
    )


@lru_cache(maxsize=32)
def _load(name: str, versions: tuple[tuple[Path, int, int], ...]) -> Pack:
    tables = {file: _read(file) for file, _, _ in versions}
    phrases = {
        key: value
        for table in tables.values()
        if isinstance(table.get("phrases"), dict)
        for key, value in table["phrases"].items()
    }
    files = {file: _validated(file, table, phrases) for file, table in tables.items()}
    _check_slots(files)
    vocabulary = _vocabulary(files)
    _check_concepts(files, vocabulary)
    parts = files.values()
    return Pack(
        name=name,
        digest=hashlib.sha256(repr(list(tables.values())).encode()).hexdigest()[:16],
        slots={key: slot for part in parts for key, slot in part.slots.items()},
        routes={key: route for part in parts for key, route in part.routes.items()},
        relevance=[rule for part in parts for rule in part.relevance],
        notices=[notice for part in parts for notice in part.notices],
        people=People.model_construct(
            others={key: words for part in parts for key, words in part.people.others.items()},
            advisers=[word for part in parts for word in part.people.advisers],
            sources=[word for part in parts for word in part.people.sources],
            kinds=[word for part in parts for word in part.people.kinds],
        ),
        vocabulary=vocabulary,
    )


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise _broken(file, "encoding", "save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise _broken(file, "TOML", error) from None
    except OSError as error:
        raise _broken(file, "cannot be read", error.strerror) from None


def _validated(file: Path, table: dict[str, Any], phrases: dict[str, str]) -> PackFile:
    try:
        return PackFile.model_validate(table, context=phrases)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise _broken(file, ".".join(map(str, first["loc"])), cause) from None


def _slots_named(part: PackFile) -> Iterator[tuple[str, list[str]]]:
    yield "vocabulary", list(part.vocabulary)
    yield from ((f"slots.{key}.accepts", slot.accepts) for key, slot in part.slots.items())
    yield from ((f"routes.{key}.mentions", at.mentions) for key, at in part.routes.items())
    for number, rule in enumerate(part.relevance):
        yield f"relevance.{number}", rule.slots + rule.mentions


def _check_slots(files: dict[Path, PackFile]) -> None:
    slots = [name for part in files.values() for name in part.slots]
    for file, part in files.items():
        if twice := [name for name in part.slots if slots.count(name) > 1]:
            raise _broken(file, f"slots.{twice[0]}", "another file defines it too")
        for field, names in _slots_named(part):
            if unknown := [name for name in names if name not in slots]:
                raise _broken(file, field, f"there is no slot '{unknown[0]}'")


def _check_concepts(files: dict[Path, PackFile], vocabulary: Vocabulary) -> None:
    known = {*vocabulary.concepts, EVERYTHING}
    for file, part in files.items():
        for key, slot in part.slots.items():
            for field in ("lasting", "passing", "phrasings"):
                if unknown := [n for n in getattr(slot, field) if n not in known]:
                    cause = f"'{unknown[0]}' is not, in lower case, the start of a vocabulary line"
                    raise _broken(file, f"slots.{key}.{field}", cause)


def _vocabulary(files: dict[Path, PackFile]) -> Vocabulary:
    vocabulary = Vocabulary(word for part in files.values() for word in part.suffixes)
    homes: dict[str, Path] = {}
    for file, part in files.items():
        for slot, lines in part.vocabulary.items():
            try:
                for line in map(str.strip, lines.splitlines()):
                    if line and not line.startswith("#"):
                        vocabulary.add(concept := Concept.parse(slot, line))
                        homes[concept.name] = file
            except ValueError as error:
                raise _broken(file, f"vocabulary.{slot}", error) from None
    for concept in vocabulary.concepts.values():
        if unknown := [name for name in concept.broader if name not in vocabulary.concepts]:
            cause = f"'{unknown[0]}', after the < of '{concept.name}', starts no line"
            raise _broken(homes[concept.name], f"vocabulary.{concept.slot}", cause)
    return vocabulary
