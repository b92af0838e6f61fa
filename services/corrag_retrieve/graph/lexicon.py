"""Relations that are known by several wordings. Any other is matched by its own words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Concept:
    """Read as "the subject's `en` is the object"."""

    en: str
    ko: str
    wordings: str = ""
    inverse: str = ""
    """Wordings that have the subject and the object the other way round."""
    symmetric: bool = False
    single: bool = False
    """A subject has one value at a time."""


# A Korean word takes "in" for the sense that it has after 어디에 or 언제.
CONCEPTS = [
    Concept(
        "competitor",
        "경쟁사",
        "competes, competing, competition, rival, 경쟁, 경쟁자, 경쟁업체, 경쟁기업, 경쟁브랜드, "
        "경쟁 상대, 경쟁 관계, 라이벌",
        symmetric=True,
    ),
    Concept("partner", "제휴사", "제휴, 파트너, 파트너사, 제휴업체", symmetric=True),
    Concept("spouse", "배우자", "married, 결혼", symmetric=True),
    Concept("interaction", "상호작용", "interacts", symmetric=True),
    Concept("alias", "별칭", "also known as, known as, aka, other name, 별명, 다른 이름"),
    Concept("owner", "소유주", "소유자, 소유사", "소유"),
    Concept("parent company", "모회사", "모기업", "subsidiary, 자회사"),
    Concept("acquirer", "인수자", "", "acquisition, 인수"),
    Concept("supplier", "공급사", "공급업체, 공급자, 납품업체", "supplies to, 공급, 납품"),
    Concept("customer", "고객사", "client, 고객"),
    Concept(
        "manufacturer", "제조사", "maker, made by, 제조업체, 제조원", "makes, 제조, 만든, 만드는"
    ),
    Concept("product", "제품", "상품"),
    Concept("founder", "설립자", "창업자, 창립자, established by", "설립, 창업, 창립"),
    Concept("author", "저자", "writer, written by, 지은이", "wrote"),
    Concept("ingredient", "성분", "원료"),
    Concept("side effect", "부작용", "adverse effect, 이상반응"),
    Concept("category", "분류", "카테고리"),
    Concept("section", "목차", "chapter, table of contents, 섹션"),
    Concept("location", "위치", "located in, located at, situated in, 소재지, 위치 in, 소재 in"),
    Concept(
        "headquarters",
        "본사",
        "HQ, head office, headquartered in, based in, 본사 위치, 본사 소재지, 본사 in",
        single=True,
    ),
    Concept("CEO", "대표", "chief executive, chief executive officer, 대표이사", single=True),
    Concept("capital", "수도", "capital city", single=True),
    Concept(
        "founding",
        "설립",
        "founded in, founded on, established in, established on, 설립 in, 창립 in, 설립일, "
        "설립연도, 설립년도, 창립일, 창립연도",
        single=True,
    ),
    Concept(
        "birth",
        "출생",
        "born in, born on, birth in, birthplace, place of birth, 출생 in, 출생지, 출생일, 생년월일",
        single=True,
    ),
    Concept("rank", "순위", "ranking, 랭킹, 등수, 위, 위야, 브랜드순위", single=True),
    Concept("market share", "시장 점유율", "share, 점유율", single=True),
    Concept("revenue", "매출", "sales, 매출액", single=True),
    Concept("price", "가격", "pricing, 판매가", single=True),
    Concept("population", "인구", "인구수", single=True),
    Concept("headcount", "직원 수", "employee count, employees, 종업원 수", single=True),
]
EVENTS = ("founding", "birth")
"""Each has a place and a date, so its name alone would not say which is given."""
