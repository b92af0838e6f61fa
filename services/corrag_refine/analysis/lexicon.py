"""The words of an analysis that are no facts of their own."""

from corrag_refine.checking.words import Word, keys, words


def _listed(text: str) -> frozenset[str]:
    return frozenset(key for one in text.split() for word in words(one) for key in word.keys)


_MEASURES = (
    "rank ranking place position 순위 랭킹 등수 위",
    "share market 점유율 시장점유율 시장",
    "sales revenue turnover sold 매출 매출액 판매",
    "price cost expensive cheap cheaper 가격 단가 비용 비싸 저렴",
    "rating score 평점 점수",
    "growth 성장률",
    "profit 이익",
    "dose 용량",
    "maximum 최대",
)
_SYNONYMS = [_listed(group) for group in _MEASURES]

LINKING = _listed(
    """brand company hold holds stand stands stood reach reached record recorded post posted come
    came year while whereas at figure value point points percent percentage times
    twice double half first second third fourth fifth sixth seventh eighth ninth tenth th st nd rd
    competitor competitors rival rivals compared against versus about roughly nearly almost
    approximately currently therefore thus higher greater larger bigger more lower smaller fewer
    less above below ahead behind exceeds leads trails outranks rose fell grew increased decreased
    declined dropped climbed gained lost slipped improved moved down much places spots
    브랜드 회사 기준 기록 차지 현재 경쟁사 대비 비해 보다 포인트 퍼센트 년 배 계단 단계 절반 거의
    반면 따라서 높다 높습니다 높은 높고 높으며 높았다 낮다 낮습니다 낮은 낮고 낮으며 낮았다 많다
    많습니다 적다 적습니다 크다 큽니다 작다 작습니다 앞선다 앞섭니다 앞서 뒤진다 뒤집니다 뒤처진다
    상승 하락 증가 감소 올랐다 늘었다 줄었다 떨어졌다 내렸다 있다 있습니다 이며 이고"""
)
"""They join a figure to its name, or compare two."""

JUDGING = _listed(
    """strong stronger strength weak weaker weakness solid competitive position positioned advantage
    disadvantage edge challenger contender threat pressure momentum gap close closing narrow widen
    catch catching gain gaining losing ground trend likely appears seems suggests focus priority
    risk opportunity premium affordable ahead behind continue remain defend
    player tier middle runner placed improve improving growing growth perform performance lag
    강세 약세 강한 약한 우위 열위 열세 경쟁력 위치 입지 도전자 추격 위협 압박 격차 추세 상승세
    하락세 성장세 가능성 집중 기회 위험 유리 불리 상위권 중위권 하위권 강점 약점
    개선 성장 강화 확대 유지 자리 선전 부진 중간"""
)
"""They weigh facts, where other words add to them."""

CAUTIONING = _listed(
    """doctor pharmacist physician clinician consult ask talk speak check discuss careful caution
    cautious risk risky concern 의사 약사 의료진 상담 상의 문의 주의 조심 위험"""
)
CONCLUDING = _listed(
    """therefore thus hence consequently overall means indicates implies inference conclusion
    summary short well good case result before first taking using
    따라서 그러므로 종합 결론 추론 판단 보입니다 보인다 볼 필요 좋습니다 먼저 전에 복용"""
)

ASKING = _listed(
    """brand brands company competitor competitors competition rival rivals position standing stand
    market against among relative tell explain describe show give please happen happened data
    performance perform situation detail briefly think next
    브랜드 회사 경쟁사 경쟁 경쟁업체 라이벌 위치 어떤 어느 무엇 얼마 알려 알려줘 설명 줘 해줘 주세요
    시장 현황 상황 데이터 인지 있는지 무엇인가요 얼마인가요 누구 어디 언제"""
)
"""They frame a question, and an answer need not repeat them."""


def with_synonyms(text: str) -> frozenset[str]:
    """Its keys, and those of the other names for each measure that it names."""
    own, found = keys(text), words(text)
    groups = (group for group in _SYNONYMS if any(word.is_in(group) for word in found))
    return own.union(*groups)


def outside(found: list[Word], *known: frozenset[str]) -> list[Word]:
    return [word for word in found if not any(word.is_in(one) for one in known)]
