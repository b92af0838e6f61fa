"""Precision and recall of the medical pack's facts on labelled messages.

    python scripts/measure_extraction.py tests/data/facts/tuning-*.txt [--errors]

A line is `message => label; label`. A label is `[-]slot:concept[=text in its value][@person]`,
where `-` marks a fact that is denied or ended. `[person] message` sets whom the conversation was
about.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from corrag.packs import Pack, load_pack
from corrag_memory.extraction import Statement, extract

_LABEL = re.compile(r"(-?)(\w+):([^=@]*)(?:=([^@]*))?(?:@(.*))?")
_LINE = re.compile(r"(?:\[([\w -]+)\] )?(.*?) =>(.*)")


def fits(pack: Pack, label: str, statement: Statement) -> bool:
    parts = _LABEL.fullmatch(label)
    assert parts, label
    ended, slot, name, value, about = parts.groups()
    fact = statement.fact
    listed = [m.concept for m in pack.mentions(name) if m.end - m.start == len(name)]
    named = fact.concept in (name.lower(), *listed) or fact.value == name
    return (
        (not ended, about) == (statement.holds, fact.about)
        and fact.slot.startswith(slot)
        and named
        and (value or "").lower() in fact.value.lower()
    )


def measure(pack: Pack, file: Path) -> tuple[Counter[str], list[str]]:
    """Counts of right, wrong and missed statements (`-` before endings), and the errors."""
    counts: Counter[str] = Counter()
    errors = []
    for line in map(_LINE.fullmatch, file.read_text(encoding="utf-8").splitlines()):
        if not line:
            continue
        labels = [label.strip() for label in line[3].split(";") if label.strip()]
        wrong = []
        counts["messages"] += 1
        for statement in extract(pack, line[2], line[1]):
            label = next((label for label in labels if fits(pack, label, statement)), None)
            sign, fact = "" if statement.holds else "-", statement.fact
            counts[sign + ("right" if label else "wrong")] += 1
            if label:
                labels.remove(label)
            else:
                wrong.append(f"{sign}{fact.slot}:{fact.concept}={fact.value}@{fact.about}")
        counts.update("-missed" if label[0] == "-" else "missed" for label in labels)
        if wrong or labels:
            errors.append(f"{line[2]}\n    wrong {wrong} missed {labels}")
    return counts, errors


def main() -> None:
    pack = load_pack("medical", Path("packs"))
    for file in (Path(name) for name in sys.argv[1:] if name != "--errors"):
        counts, errors = measure(pack, file)
        print(f"{file.name}: {counts['messages']} messages")
        for sign, kind in (("", "facts"), ("-", "endings")):
            right, wrong, missed = (counts[sign + key] for key in ("right", "wrong", "missed"))
            print(
                f"  {kind}: precision {right}/{right + wrong}"
                f" = {right / max(right + wrong, 1):.3f},"
                f" recall {right}/{right + missed} = {right / max(right + missed, 1):.3f}"
            )
        if "--errors" in sys.argv:
            print(*errors, sep="\n")


if __name__ == "__main__":
    main()
