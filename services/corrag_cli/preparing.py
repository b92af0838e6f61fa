"""All that corrag ever downloads."""

from pathlib import Path

from rich.console import Console

from corrag.programs import find_program
from corrag.settings import Settings


def prepare_models(settings: Settings, console: Console) -> None:
    specs = [settings.model("rerank"), settings.model("entail")]
    specs += [] if settings.embed_base_url else [settings.model("embed")]
    for spec in (one for one in specs if not one.folder.exists()):
        console.print(f"Downloading and converting {spec.source} (once)")
        spec.prepare()


def prepare_programs(settings: Settings) -> list[Path]:
    ocr = find_program("tesseract", "tesseract", settings.cache_dir)
    return [ocr] if settings.redis_url else [ocr, redis_program(settings)]


def redis_program(settings: Settings) -> Path:
    return find_program("redis-server", "redis-server>=7", settings.cache_dir)
