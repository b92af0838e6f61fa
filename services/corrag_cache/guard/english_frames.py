"""The parts of an English question that only frame it: courtesies, and ways to ask one thing."""

import re

_BE = "(?:is|are|was|were)"
_MEASURE = re.compile(
    r"\b(?:dos(?:e|age)|price|cost|fee|charge|rate|revenue|income|profit|loss|expense|salary|wage"
    r"|budget|tax|deposit|fine|limit|amount|total|balance|capacity|weight|margin|earning|debt|rent"
    r"|allowance|premium|discount|refund|value|sale|(?:19|20)\d\d)(?:s|es)?\b"
)
_YEAR = r"(?:19|20)\d\d\b"
_PERIODS = {"day": "daily", "week": "weekly", "month": "monthly", "year": "yearly"}
_SHORT = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_SHORT |= {"whats": "what is", "dont": "do not", "doesnt": "does not", "cant": "can not"}
_SHORT |= {"max": "maximum", "dosage": "dose", "dosages": "doses", "vs": "versus", "&": "and"}
_SHORT |= {"okay": "ok", "kids": "children", "kid": "child", "annual": "yearly", "percent": "%"}
_SHORT |= {"pls": "please", "plz": "please", "info": "information", "whom": "who"}

_HELLO = r"(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|excuse me"
_OPENING = r"wh\w+|how|is|are|do|does|can|could|would|should|i|please|tell"
_ASIDE = r"sorry|ok|so|well|um|thanks|thank you|(?:i have )?(?:a |one |just a )?(?:quick )?question"
_ASIDE += (
    r"|(?:just )?(?:curious|wondering)|(?:just )?out of curiosity|by the way|sorry to bother you"
)
_THANKS = r"(?:many )?thanks(?: a lot| so much)?|thank you(?: (?:very|so) much)?|please|cheers|thx"
_THANKS += r"|if you (?:do not|would not) mind|i would appreciate it|(?:if|do) you know|exactly"
_THANKS += r"|by any chance|(?:can|could) you tell me|if possible|much appreciated"
_TELL = r"(?:tell(?:ing)?|show(?:ing)?) (?:me|us)|give (?:me|us)(?= the )"
_TELL += r"|let(?:ting)? (?:me|us) know"
_DIRECT = "what|which|who|whose|when|where|why|how|is|are|was|were|do|does|did|can|should|has|have"
_DIRECT += "|in|for|as of|at|on|from|during|between"
"""How a question that needs no "what is" begins."""
_REQUEST = (
    r"(?:(?:(?:can|could|would|will) (?:you|someone|anyone)|i would (?:be grateful|appreciate it)"
    r" if you (?:could|would)) (?:please |kindly |possibly )?"
    r"(?:mind |be (?:so kind as|kind enough|able) to |help me )?"
    rf"(?:{_TELL}|explain(?:ing)?(?: to me)?|clarify|describe|list(?= the )"
    r"|help(?: me)?(?= ,)|answer(?: (?:this|my|a|the following)(?: question)?)?(?= ,)"
    r"|(?:say|confirm|check|find out|understand|remind me|advise)(?= (?:wh|how|if )))"
    rf"|{_TELL}|explain(?: to me)?(?= (?:wh|how|the ))|"
    r"(?:show|get|find|state|provide|list|describe|i need)(?= the )"
    r"|(?:advise|confirm|clarify|remind me|help me understand)(?= (?:wh|how|if ))"
    r"|do you (?:happen to )?know|does anyone know|(?:may|can|could) i (?:please )?(?:ask|know)"
    r"(?= (?:,|wh|how|if))|i (?:would like|would love|want|need|wanted) to (?:know|ask|find out)"
    r"|i (?:was |am )?(?:just )?(?:wonder(?:ing)?|curious)(?: if you (?:could|can) tell me)?"
    r"|any idea)"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"n't\b", " not"),
        (r"\b(what|who|where|when|how|why|it|there|that)'s\b", r"\1 is"),
        (r"'re\b", " are"),
        (r"\bi'm\b", "i am"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"\bi'd\b", "i would"),
        (r"'s\b", ""),
        (r"\bthe min (?=[a-z])", "the minimum "),
        (rf"^(?:(?:{_HELLO}|{_ASIDE})(?: ,(?: but)?| but|(?= (?:{_OPENING}) )) )+", ""),
        (r"^(?:please|kindly) (?:, )?", ""),
        (r"^answer(?: this| the following)?(?: question)? , ", ""),
        (rf"(?: , (?:{_THANKS})(?: in advance| for your help)?)+$", ""),
        (r"(?<!say)(?<!word) (?:please|thanks)$", ""),
        (rf"^{_REQUEST}(?: please)?(?: ,)? (?:if|whether) ", "whether "),
        (rf"^{_REQUEST}(?: please)?(?: ,)? (?=(?:{_DIRECT}) )", ""),
        (rf"(^|, ){_REQUEST}(?: please)? , ", r"\1"),
        (rf"(^|, )(?:please )?{_REQUEST}(?: please)? (?=(?:wh(?:at|ich|o|en|ere|y)|how)\b)", r"\1"),
        (rf"(^|, )(?:please )?{_REQUEST}(?: please)?(?: about)? ", r"\1what is "),
        (r"^((?:can|could|would|will) you) (?:please|kindly) ", r"\1 "),
        (r"\b(what|how|when|where|why|who) exactly\b", r"\1"),
        (rf"\b(?:the )?(?:calendar )?year (?:of )?(?={_YEAR})", ""),
        (r"\b(?:per|each|every) (day|week|month|year)\b", lambda m: _PERIODS[m[1]]),
        (r"\b(once|twice|times|mg|g|ml) an? (day|week|month|year)\b(?! (?:before|after|ago))",
         lambda m: f"{m[1]} {_PERIODS[m[2]]}"),
        (r"(?:^in total (?:, )?|(?: ,)? in total\b)(?=$|what|how| )", ""),
        (rf"\bwhat ({_BE}) the (?:total )?(?:number|count) of (.*)", r"how many \2 \1"),
        (rf"\bwhat ({_BE}) the (?:total )?(?:amount|quantity) of ", r"how much \1 "),
        (rf"\bwhat ({_BE}) the (?:value|figure) (?:of|for) (?=.*{_YEAR})", r"what \1 "),
        (r"\bhow much money\b", "how much"),
        (r"\bhow many total\b", "how many"),
        (rf"\b(how many [^,]* {_BE}) there\b", r"\1"),
        (rf"^([^,]*) ({_BE}) (where|when|who|how much|how long)$", r"\3 \2 \1"),
        (r"^((?:\w+ ){1,3}(?:get|have|need|take|pay)) (how (?:many|much) [^,]+)$", r"\2 do \1"),
    )
]  # fmt: skip
_HOW_MUCH = re.compile(rf"\bhow much (?={_BE}\b)")


def unframed(text: str) -> str:
    """Of a tidied question."""
    text = " ".join(_SHORT.get(word, word) for word in text.split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    # "How much is aspirin" is no definition, but a price or a dose can only be an amount.
    return _HOW_MUCH.sub("what ", text) if _MEASURE.search(text) else text
