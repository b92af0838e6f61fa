"""Reads an English question. Every word counts unless it is known to say nothing."""

import re

from corrag_cache.guard.english_frames import unframed
from corrag_cache.guard.figures import is_year, with_figures
from corrag_cache.guard.gist import FOR, OF, PROPERTY_OF, Gist, Sort, Term

_ARTICLES = frozenset("a an the".split())
_BE = frozenset("is are am was were".split())
_DO = frozenset("do does did".split())
_PAST = frozenset("was were did".split())
_MODALS = frozenset("can could may might must shall should will would".split())
_AUXILIARIES = _BE | _DO | _MODALS
_WH = frozenset("what which who whose when where why how".split())
_PREPOSITIONS = frozenset(
    """of for in on at to from with by about during into onto per via through across among
    within against toward towards""".split()
)
_FIXED = frozenset(
    """not no never nor neither without except excluding including only but and or than versus
    if unless because although though while until since before after between over under above
    below instead rather then that which who whose when where whether compared like as even also
    just too more less most least all some any each every both either same other""".split()
)
_CLAUSES = frozenset("if when after before while unless without".split())
_LATER_CLAUSE = _CLAUSES | _WH | {",", "that", "and", "but", "because", "whether"}
_PEOPLE = frozenset("adult child infant baby elderly woman man teenager senior patient".split())
_OFTEN = frozenset("daily weekly monthly yearly".split())
_PROPERTIES = frozenset(
    """dose price cost fee rate revenue income profit expense salary budget limit amount number
    capacity weight size length period deadline duration age policy rule requirement procedure
    symptom treatment prognosis effect definition name address schedule torque value fleet
    warranty sales earnings margin safe effective""".split()
)
_VESSELS = frozenset("bottle glass cup box bag can jar pack tank spoon bowl case tube".split())
_RANKS = frozenset("assistant deputy associate general chief head junior senior trainee".split())
_LETTERED = frozenset("vitamin hepatitis influenza type plan class grade group part form".split())
_JUDGEMENTS = frozenset("normal safe good bad valid common high low serious typical".split())
_BEFORE_ARTICLE = _PREPOSITIONS | _FIXED | _AUXILIARIES | _WH | {","}
_BEFORE_ARTICLE |= frozenset(
    """take taking miss missed get give have has had use need make request book cancel return
    file submit open create bring buy be there half""".split()
)
_PARTICIPLES = frozenset(
    """hit shot cut hurt sent sold paid bought left lost beaten taught caught told held led fed
    built brought found taken given made done known seen shown written eaten won spent""".split()
)
_FORMS = {"children": "child", "women": "woman", "men": "man", "has": "have", "does": "do"}
_FORMS |= {"are": "is", "were": "was", "A": "a"}
_PLURAL = re.compile(r"(?=.*[aeiouy])[a-z]{2,}[^saiou]s")
_NO_PLURALS = frozenset(
    """aids news sars mers arms odds lens
    means goods customs windows rights earnings savings damages
    securities futures glasses premises ethics physics economics statistics politics
    species series sales shingles hives piles blues terms interests funds""".split()
)


def read(text: str) -> Gist:
    text = unframed(text)
    words = _unfronted(with_figures(text.split()))
    words, traits = _without_auxiliaries(words)
    counted = not traits.isdisjoint(_MODALS)
    return Gist(_terms(words, counted), frozenset(traits), " ".join(_unfronted(text.split())))


def _unfronted(words: list[str]) -> list[str]:
    """Turns "for adults, what is the dose" into "what is the dose, for adults"."""
    if not words or words[0] not in _PREPOSITIONS | _CLAUSES | {"as"}:
        return words
    opens = _WH | _AUXILIARIES
    starts = [at for at in range(2, len(words)) if words[at] in opens]
    paused = [at for at in starts if words[at - 1] == ","]
    start = next(iter(paused or (starts if words[0] not in _CLAUSES else [])), None)
    if start is None or words[1] in opens:
        return words
    return [*words[start:], ",", *words[:start]]


def _without_auxiliaries(words: list[str]) -> tuple[list[str], set[str]]:
    """The main clause's auxiliary stands elsewhere in an indirect question, so it is a trait."""
    words, traits = list(words), set()
    if words and words[0] in _AUXILIARIES | {"whether"}:
        traits.add("whether")
        words = words[words[0] == "whether" :]
    at = next((at for at, word in enumerate(words) if word in _AUXILIARIES), None)
    if at is None:
        return words, traits
    verb = words[at]
    if verb in _BE and _asks_what_is(words, at):
        words[words.index("what")] = ","
        if len(words) - at <= 4 and words[at + 1 : at + 2] in (["a"], ["an"]):
            traits.add("definition")
    elif not _is_main(words, at):
        return words, traits
    elif verb in _MODALS:
        traits.add(verb)
    elif verb in _BE and (words[:2] != ["how", "many"] or any(map(_is_participle, words))):
        traits.add("be")
    if verb in _PAST and not any(map(is_year, words)):
        traits.add("past")
    words[at] = ","
    return words, traits


def _is_main(words: list[str], at: int) -> bool:
    """Not one in a later clause, the month of May, or the "do" of "what to do"."""
    if at and words[at] in _DO | {"may"} and words[at - 1] in _PREPOSITIONS | {"i", "we"}:
        return False
    return _LATER_CLAUSE.isdisjoint(words[1:at]) and (words[at] not in _DO or at + 1 < len(words))


def _asks_what_is(words: list[str], verb: int) -> bool:
    """As in "what is the dose", "what the dose is" and "the dose is what", not "what is tested"."""
    if "what" not in words[: verb + 2]:
        return False
    what, rest = words.index("what"), words[verb + 1 :]
    if verb == what + 1 and _WH.isdisjoint(words[:what]):
        acting = len(rest) > 1 and rest[0].endswith("ing") and rest[1] in _ARTICLES
        return bool(rest) and not acting and not _is_participle(rest[0])
    if what == 0:
        return (words[1] == "the" or not rest) and _LATER_CLAUSE.isdisjoint(words[1:verb])
    return rest == ["what"]


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or bool(re.fullmatch(r"[a-z]+[a-df-z]ed", word))


def _terms(words: list[str], counted: bool) -> list[Term]:
    """Plurals stay where things are `counted`: "can I bring a guest" is not "guests"."""
    of_property = not _PROPERTIES.isdisjoint(map(_singular, words))
    terms: list[Term] = []
    pending: list[str] = []
    phrase = 0
    for at, word in enumerate(words):
        if word in _PREPOSITIONS or words[at : at + 2] == ["as", "of"]:
            pending.append(word)
        elif word == "," or _is_article(words, at):
            phrase += 1
        else:
            key, role = _singular(word), " ".join(pending)
            sort = _sort(key, words, at)
            phrase += bool(role) or sort == "fixed"
            role = _role(role, key, sort, _singular(terms[-1].key) if terms else "", of_property)
            dates = sort == "free" and is_year(key)
            key = f"in {key}" if dates else word if counted and word != "A" else key
            terms.append(Term(key, sort, role, phrase))
            phrase += sort == "fixed" or dates
            pending = []
    return terms + [Term(word, "fixed", "", phrase + 1) for word in pending]


def _is_article(words: list[str], at: int) -> bool:
    """The "a" of "vitamin a" and "from a to b" is none, and "a few" is not "few"."""
    if words[at] != "a":
        return words[at] in _ARTICLES
    before, after = words[at - 1] if at else ",", words[at + 1] if words[at + 1 :] else ","
    labels = _PREPOSITIONS | _FIXED | {",", "few", "little"}
    if after in _JUDGEMENTS and before not in _LETTERED:  # "is 5 mg a safe dose"
        return bool(words[at + 2 :]) and words[at + 2] not in labels
    return before in _BEFORE_ARTICLE and after not in labels


def _singular(word: str) -> str:
    """No stemmer: it would make one word of "employer" and "employed", "organ" and "organic"."""
    if word in _NO_PLURALS or not _PLURAL.fullmatch(word):
        return _FORMS.get(word, word)
    return re.sub(r"(?<=..)ies$", "ys", re.sub(r"(?<=ss|sh|.x)es$", "s", word))[:-1]


def _sort(key: str, words: list[str], at: int) -> Sort:
    if key in _FIXED | _AUXILIARIES or not (key[0].isalnum() or key[-1].isalnum()):
        return "word" if at == 0 and key in _WH else "fixed"
    if _is_time(key) and _dates_the_whole(words, at):
        return "free"
    if key[0].isdigit():
        return "number"
    return "verb" if _is_participle(key) else "word"


def _is_time(word: str) -> bool:
    return is_year(word) or word in _OFTEN


def _dates_the_whole(words: list[str], at: int) -> bool:
    """As in "the 2017 cost of a model", and not in "a 2017 model" or "Office 2019"."""
    before, after = ["", *words][at], _singular([*words, ""][at + 1])
    beside_property = _singular(before) in _PROPERTIES or (before == "the" and after in _PROPERTIES)
    if is_year(words[at]) and before not in _PREPOSITIONS and not beside_property:
        return False
    ends_phrase = words[at + 1 : at + 2] in ([], [","]) or words[at + 1] in _PREPOSITIONS
    alone = sum(is_year(word) if is_year(words[at]) else word in _OFTEN for word in words) == 1
    return alone and (ends_phrase or _PREPOSITIONS.isdisjoint(words[:at]))


def _role(preposition: str, key: str, sort: Sort, head: str, of_property: bool) -> str:
    """A risk in pregnancy is no risk of pregnancy, but a year or a group takes either word."""
    if is_year(key) and preposition in ("in", OF, FOR, "during", "as of"):
        return "" if sort == "free" else "in"
    if preposition == OF and (head in _VESSELS or key in _RANKS):
        return "of, and no compound"  # a bottle of water is no water bottle
    if preposition == OF and head in _PROPERTIES:
        return PROPERTY_OF
    return FOR if preposition == "in" and key in _PEOPLE and of_property else preposition
