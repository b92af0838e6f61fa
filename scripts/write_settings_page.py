"""Prints docs/settings.md from the settings themselves."""

import json

from pydantic.fields import FieldInfo

from corrag.settings import Settings

INTRODUCTION = """# Settings

Each setting is an environment variable, read when `corrag up` starts. The first nine can also be
set for one question, as [`options`](api.md#answers). Client commands use the stack in `--data-dir`,
or the one at `CORRAG_URL` with `CORRAG_API_KEY`.

<!-- Written by scripts/write_settings_page.py -->

| Variable | Default | Meaning |
|---|---|---|"""
_BY_PLATFORM = {"data_dir": "the user's data folder", "cache_dir": "the user's cache folder"}


def default_of(name: str, field: FieldInfo) -> str:
    if name in _BY_PLATFORM or field.default is None:
        return _BY_PLATFORM.get(name, "")
    return f"`{json.dumps(field.default).strip(chr(34))}`"


if __name__ == "__main__":
    print(INTRODUCTION)
    for name, field in Settings.model_fields.items():
        print(f"| `CORRAG_{name.upper()}` | {default_of(name, field)} | {field.description} |")
