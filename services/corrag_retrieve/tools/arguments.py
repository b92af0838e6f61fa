"""A tool's arguments: the schema that a model is shown, and reading what it really writes."""

import contextlib
import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

from corrag.errors import InvalidInput
from corrag.table_notes import squeezed
from corrag_retrieve.tools.base import A

LONGEST_ARGUMENTS = 16_000
_DEEPEST = 6
_KEPT = ("type", "description", "enum", "required")
_WRAPPERS = ("arguments", "parameters", "properties", "input", "args")

Schema = dict[str, Any]


@cache
def schema_of(model: type[BaseModel]) -> Schema:
    """With no references, titles, bounds or nulls: some servers refuse them, and all bill them."""
    whole = model.model_json_schema()
    return _compact(whole, whole.get("$defs", {}), 0)


def _compact(node: Schema, named: Schema, depth: int) -> Schema:
    if depth > _DEEPEST:
        return {"type": "object"}
    options = [one for one in node.get("anyOf", ()) if one.get("type") != "null"]
    own = {key: node[key] for key in _KEPT if key in node}
    if "$ref" in node or options:
        inner = options[0] if options else named[node["$ref"].rpartition("/")[2]]
        return _compact(inner, named, depth) | own
    if "const" in node:
        own["enum"] = [node["const"]]
    if node.get("type") == "array":
        own["items"] = _compact(node.get("items", {}), named, depth + 1)
    if "properties" in node:
        own.pop("description", None)
        fields = node["properties"].items()
        own["properties"] = {name: _compact(one, named, depth + 1) for name, one in fields}
    return {"type": "string"} | own


def read_arguments(model: type[A], given: dict[str, Any]) -> A:
    """An unknown argument is refused: a filter that went unheard would give a wrong figure."""
    if len(json.dumps(given, ensure_ascii=False)) > LONGEST_ARGUMENTS:
        raise InvalidInput(f"The arguments are longer than {LONGEST_ARGUMENTS:,} characters.")
    schema = schema_of(model)
    names = list(schema.get("properties", ()))
    if len(given) == 1 and (key := next(iter(given))) in _WRAPPERS and key not in names:
        given = inner if isinstance(inner := _unquoted(given[key]), dict) else given
    given = _fitted(given, schema, getattr(model, "aliases", {}))
    if unknown := [name for name in given if name not in names]:
        raise InvalidInput(f"There is no argument {unknown[0]!r}. Use: {listed(names)}.")
    try:
        return model.model_validate(given)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, one['loc']))}: {one['msg'].removeprefix('Value error, ')}"
            for one in error.errors()[:3]
        ]
        raise InvalidInput(f"{'; '.join(faults)}. The arguments are: {listed(names)}.") from None


def _fitted(value: Any, schema: Schema, aliases: dict[str, str]) -> Any:
    """Mends JSON in a string, one item for a list, nulls, letter case and other names."""
    kind = schema["type"]
    value = _unquoted(value) if kind in ("array", "object") else value
    if kind == "array":
        items = value if isinstance(value, list) else [value]
        return [_fitted(one, schema["items"], {}) for one in items]
    if isinstance(value, dict) and (fields := schema.get("properties")):
        spelt = {squeezed(name): name for name in fields}
        spelt |= {squeezed(other): name for other, name in aliases.items()}
        fitted: dict[str, Any] = {}
        for key, one in value.items():
            name = spelt.get(squeezed(key), str(key))
            if name in fields and one in (None, "", [], {}, "null"):
                continue
            one = _fitted(one, fields[name], {}) if name in fields else one
            both = isinstance(one, list) and isinstance(fitted.get(name), list)
            fitted[name] = fitted[name] + one if both else one
        return fitted
    if isinstance(value, str) and squeezed(value):
        same = (one for one in schema.get("enum", ()) if squeezed(str(one)) == squeezed(value))
        return next(same, value)
    return str(value) if kind == "string" and type(value) in (int, float) else value


def _unquoted(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def listed(names: Iterable[str], most: int = 30) -> str:
    names = [clipped(name, 60) for name in names]
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def clipped(text: str, most: int) -> str:
    """On one line, and cut between words, so that no figure is cut into another."""
    text = " ".join(text.split())
    if len(text) <= most:
        return text
    return (text[:most].rpartition(" ")[0] or text[:most].rstrip("0123456789,.")) + "…"
