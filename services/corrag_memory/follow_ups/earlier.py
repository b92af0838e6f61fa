"""The turn that a follow-up leans on: what it was about, and what could take that place."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from corrag.packs import Pack
from corrag.schemas import Answer
from corrag.text.sentences import sentences
from corrag.text.vocabulary import rarity
from corrag_memory.follow_ups.pieces import Piece, is_aspect, other_words, pieces


@dataclass(frozen=True)
class Earlier:
    question: str
    answer: Answer | None = None
    speaks_of: Callable[[Sequence[str]], bool] = lambda _: False
    """Whether the document that answered holds these words."""
    states: bool = False
    """It gave a fact and asked nothing, so it cannot be asked again of another thing."""

    @property
    def title(self) -> str:
        cited = self.answer.citations[:1] if self.answer else []
        return " ".join(f"{one.title} {one.document_id}" for one in cited).casefold()

    def topic(self, pack: Pack) -> Piece | None:
        """The name that it asks about. One in its source's title is preferred."""
        found = pieces(pack, self.question)
        closing = self.question.rfind("".join(sentences(self.question)[-1:]))
        names = [one for one in found if one.names or one.kind.startswith("label:")]
        stated = re.search(
            r"(?:, (?:can|is|should|what|how)\b|[는인한]데 )", self.question[closing:]
        )
        asking = closing + (stated.end() if stated else 0)

        def claim(one: Piece) -> tuple[bool, bool, bool, bool, float]:
            titled, listed = one.text.casefold() in self.title, one.kind.startswith("slot:")
            return one.start >= asking, titled, listed, one.names, rarity(one.text)

        return max(names, key=claim, default=None) or self._phrase(found, closing)

    def person(self, pack: Pack) -> str | None:
        """Whom "he" means: the one that the question named, unless it asked who."""
        texts = [self.question]
        if self.answer and re.match(r"who\b(?! (?:is|was) [A-Z])", self.question, re.I):
            texts = [self.answer.text]
        names = (one.text for text in texts for one in pieces(pack, text) if one.kind == "name")
        new = (name for name in names if texts[0] is self.question or name not in self.question)
        return next((name for name in new if name[0].isupper()), None)

    def rival_in_table(self, label: str) -> tuple[int, int] | None:
        """Where the question names a row or column that stands beside this one in its table."""
        for own, others in self._labels():
            match = re.search(r"\s*".join(map(re.escape, _plain(own))), self.question, re.I)
            if _plain(own) and match and any(_plain(label) in _plain(one) for one in others):
                return match.span()
        return None

    def _labels(self) -> Iterator[tuple[str, list[str]]]:
        tables = self.answer.tables if self.answer else []
        for cell in self.answer.cells[:1] if self.answer else []:
            for table in (one for one in tables if one.table_id == cell.table_id):
                paths = [one.split(" > ") for one in table.columns]
                for depth, own in enumerate(paths[cell.column]):
                    yield (
                        own,
                        [one[depth] for one in paths if one[depth : depth + 1] not in ([], [own])],
                    )
                for row in table.rows[cell.row - table.offset :][:1]:
                    for at, own in enumerate(row[: cell.column]):
                        yield own, [one[at] for one in table.rows if one[at] != own]

    def _phrase(self, found: list[Piece], start: int) -> Piece | None:
        """With no name to go by, its first run of content words: "vacation days"."""
        words = [one for one in other_words(self.question, found) if one.start >= start]
        while words and is_aspect(words[0].text):
            words.pop(0)
        run = words[:1]
        run += [one for one in words[1:2] if self.question[run[0].end : one.start] == " "]
        if not run:
            return None
        return Piece("phrase", run[0].start, run[-1].end, self.question[run[0].start : run[-1].end])


def _plain(label: str) -> str:
    return re.sub(r"\(.*?\)|\s+", "", label).casefold()
