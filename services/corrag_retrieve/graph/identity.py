"""Which names stand for one thing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping


class Identities:
    """An alias joins what it leads to, unless it leads to two different things."""

    def __init__(self, leads: Mapping[str, set[str]]) -> None:
        self._leads = leads
        self._parent: dict[str, str] = {}
        joined = True
        while joined:
            joined = False
            for key in sorted(leads):
                if len(others := self.meanings(key)) == 1:
                    self._parent[self.root(key)], joined = others[0], True
        self._members: defaultdict[str, set[str]] = defaultdict(set)
        for key in self._parent:
            self._members[self.root(key)].add(key)

    def root(self, key: str) -> str:
        while key in self._parent:
            key = self._parent[key]
        return key

    def spellings(self, keys: Iterable[str]) -> set[str]:
        """Every key of the things that these keys name."""
        roots = set(map(self.root, keys))
        return roots.union(*(self._members.get(root, ()) for root in roots))

    def meanings(self, key: str) -> list[str]:
        """The other things that it may stand for."""
        return sorted(set(map(self.root, self._leads.get(key, ()))) - {self.root(key)})
