"""Enough Korean word formation to find a word under its particles and endings."""

import re
import unicodedata

ADVERB = (
    r"(?:너무너무|너무|넘|많이|조금|좀|약간|살짝|자꾸|자주|계속|가끔씩?|종종|심하게|엄청|되게|정말|"
    r"진짜|"
    r"갑자기|아직도?|여전히|또|다시|더|매우|아주|항상|늘|맨날|요즘|계속해서|하나도|전혀|별로|막|꽤|"
    r"깨질 ?듯이?|지끈지끈|콕콕|살살|퉁퉁|꽉|통|유독|부쩍|자꾸만|심히|많이많이|며칠째|이틀째|"
    r"어제부터|밤마다|아침마다)"
)
# What may stand between the noun and the verb of a phrase. Negation is left for the reader.
INSIDE_PHRASE = re.compile(rf"(?:[이가도은는을를에만]|까지)? ?(?:{ADVERB} ?){{0,3}}(안 ?)?")
PARTICLE = (
    r"(?![가-힣])|[이가은는을를과와도만에의로랑인임입일요나라예였고야]|신데|세요|으로|하고|"
    r"하[나는던며면]|한[테데]|"
    r"까지|부터|보다|처럼|때|땜|대신|말고|밖에|뿐|같|등|중|및|외|"
    r"먹|[있잇]|없|걸[리려렸린]|끊|맞|때문|해[요서]|했|합니|함|심[하해한]|나[요고서]|났|들"
)

_CONTRACTED = {"ᅵ": "ᅧ", "ᅩ": "ᅪ", "ᅮ": "ᅯ", "ᅬ": "ᅫ", "ᅳ": "ᅥᅡ"}


def verb_stems(stem: str) -> set[str]:
    """How a verb may begin once it is inflected: 아프, 아파, 아픈, 아팠 and so on."""
    head = stem[:-1]
    first, vowel, *final = list(unicodedata.normalize("NFD", stem[-1]))
    bare = first + vowel
    forms = {stem[-1]}
    if not final:
        joined = [first + v for v in ("ᅢ" if stem[-1] == "하" else _CONTRACTED.get(vowel, vowel))]
        forms |= {bare + end for end in "ᆫᆯᆸᆷ"} | {j + end for j in joined for end in ("", "ᆻ")}
    elif final == ["ᆸ"]:
        forms |= {bare + end for end in "워운울웠우움"}
    elif final == ["ᆺ"]:
        forms |= {bare + end for end in "어었은으"}
    elif final == ["ᆯ"]:
        forms |= {bare + end for end in ("는", "네", "ᆸ", "ᆫ", "시", "세")}
    stems = {head + form for form in forms}
    if stem[-1] == "르":
        stems |= {head + "ᆯ" + end for end in "라러랐렀"}
    return {unicodedata.normalize("NFC", form) for form in stems}
