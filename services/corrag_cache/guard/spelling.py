"""One spelling for a question, whatever its case, spacing and plain punctuation."""

import re
import unicodedata

_LETTER = r"[^\W\d_가-힣]"
_TOKEN = re.compile(
    rf"""[가-힣]+
    |(?<=[A-Za-z])\d+'s\b
    |(?i:no),
    |(?:(?<![\w.)])\.)?\d+(?:[.,:]\d+)*(?:['"](?:(?<!\d{{4}}.)(?![a-zA-Z?])))?
    |(?:(?<![\w.,?!)-])(?:--?|\.))?{_LETTER}+(?:[._]{_LETTER}+(?<![a-z]\.[A-Z][a-z]))*
        (?:'(?i:s|t|d|m|re|ve|ll)\b)?
    |!=|\S""",
    re.X,
)
_MARKS = str.maketrans("’‘`´“”–—−‐‑。、", "''''\"\"-----.,", "\u200b\ufeff\u00ad")
_POWER = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹⁻])(?<![⁰¹²³⁴-⁹])")
_JOINING_HYPHEN = re.compile(
    rf"(?<=\w)-(?={_LETTER}{{2}}|[가-힣])|(?<={_LETTER}{{2}})(?<!\d..)(?<!\d ..)-(?=\w)"
)
_DASH = re.compile(r"(?<=[^\W\d]{2}) --? (?=[^\W\d]{2})")
_RATIO = re.compile(r"(?<=\d) : (?=\d)")
_FORMULA = re.compile(r"[+*/^=×÷<>|&]|\d ?- ?[\d(]|\(\)|\(\d[\d,.]*\)|\[\]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_TRAILING = unicodedata.normalize("NFKC", " ?!.~^ㅠㅜㅋㅎ🙏😊🙂")
_FACTORIAL = re.compile(r"\b\d\d?! ?\??$")
_TAKES_PARTICLE = re.compile(r"[\w%+#)\]]['\"」』]?$")
_SILENT = frozenset("'\"「」『』«»¿¡")
_PAUSES = frozenset(",;:.?!")
_BRACKETS = frozenset("()[]")
_CASED_UNIT = re.compile(r"m(?:W|Wh|Pa|Hz|J|V|M|N|Ω)|[KMGT]b(?:ps|it)?|[µμn]M")
"""Folded, mW would be MW, and Mb would be MB."""
_ALSO_NAMES = frozenset("us who it all as or am me in an do is be no so at on can".split())


def tidy(question: str) -> str:
    """Its tokens, with spaces between them and a comma for every pause.

    Capitals stay only where they change the meaning. Signs and symbols stay.
    """
    text = unicodedata.normalize("NFKC", _POWER.sub("^", question.translate(_MARKS)))
    text = " ".join(text.split())
    text = text.rstrip(_TRAILING) + "!" * bool(_FACTORIAL.search(text[-6:]))
    text = _RATIO.sub(":", _JOINING_HYPHEN.sub(" ", _DASH.sub(", ", text)))
    pauses = _PAUSES if _FORMULA.search(text) else _PAUSES | _BRACKETS
    words = re.findall(r"[A-Za-z]{2,}", text)
    plain = any(word.islower() for word in words) or bool(re.search("[가-힣]", text))
    tokens: list[str] = []
    for match in _TOKEN.finditer(text):
        token, at, before = match[0], match.start(), tokens[-1] if tokens else ","
        if token in pauses and not (token == "!" and before.isdigit() and len(before) < 3):
            tokens += [","] * (before != ",")
        elif (
            "가" <= token[0] <= "힣" and tokens and _TAKES_PARTICLE.search(text, max(at - 2, 0), at)
        ):
            tokens[-1 - (before == ",") :] = [tokens[-1 - (before == ",")] + token]
        elif token not in _SILENT:
            tokens.append(_cased(token, before, plain))
    return " ".join(tokens[:-1] if tokens[-1:] == [","] else tokens) or question.strip()


def _cased(token: str, before: str, plain: bool) -> str:
    """In a `plain` text, as opposed to a shouted one, capitals were chosen."""
    if _THOUSANDS.fullmatch(token):
        return token.replace(",", "")
    lower, counted = token.lower(), before[-1].isdigit()
    if _CASED_UNIT.fullmatch(token) or (token[0] == "-" and plain):
        return token
    if lower in _ALSO_NAMES and (before == "the" or (plain and token.isupper())):
        return token.upper()
    label = (token == "A" and before != ",") or (token == "M" and counted)
    return token if plain and label else lower
