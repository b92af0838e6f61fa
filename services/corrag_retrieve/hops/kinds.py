"""Nouns for things that have names of their own, and so can lead from one document to another."""

import re

_ENGLISH = frozenset(
    """person man woman wife husband spouse child son head lead chief boss chair ceo president
    team group band club party department unit company firm agency network label school college
    university hospital office site plant airport city town village county state province region
    country nation continent island place birthplace location capital headquarters drug product
    service system project film movie show series book novel album song""".split()
)
_DOER = re.compile(
    r"(?!(?:number|order|paper|water|power|cover|transfer|color)$)\w{3,}(?:er|or|ist)"
)
_KOREAN = re.compile(
    r"(?:팀|부서|본부|조직|위원회|회사|업체|기업|제조사|공급사|협력사|거래처|기관|단체|학교|대학|병원"
    r"|사무소|지점|공장|센터|도시|나라|국가|지역|고향|출생지|사람|인물|직원|작가|저자|감독|배우|가수|선수"
    r"|대표|(?:담당|책임|관리|창업|설립|작성|개발|배우)자|[팀부사회]장|^약|약물|치료제|제품|장비|서비스"
    r"|시스템|프로젝트|영화|드라마|작품|소설|^책|노래|앨범)$"
)


def bears_a_name(noun: str) -> bool:
    """A team or a supplier does. A budget or a deadline does not."""
    word = noun.lower()
    return word in _ENGLISH or bool(_DOER.fullmatch(word) or _KOREAN.search(word))
