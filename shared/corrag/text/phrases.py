"""What corrag says in its own voice, in the language of the question."""

from dataclasses import dataclass

from corrag.text.language import language_of


@dataclass(frozen=True)
class Phrase:
    en: str
    ko: str

    def to(self, question: str, **values: object) -> str:
        return (self.ko if language_of(question) == "ko" else self.en).format(**values)


NO_ANSWER = Phrase("I have no answer to this.", "이 질문에는 답할 수 없습니다.")
NOTHING_FOUND = Phrase(
    "Nothing in the sources answers the question.", "자료에서 질문의 답을 찾지 못했습니다."
)
NOT_COVERED = Phrase(
    "The closest source does not cover “{words}”.",
    "가장 가까운 자료에도 ‘{words}’에 대한 내용이 없습니다.",
)
NOT_SUPPORTED = Phrase(
    "No draft was supported by the sources.", "자료로 뒷받침되는 답을 만들지 못했습니다."
)
TOO_WEAK = Phrase(
    "The best answer scored {score:.2f}, below the threshold of {threshold:.2f}.",
    "가장 나은 답의 점수({score:.2f})가 기준({threshold:.2f})에 못 미칩니다.",
)
CHECK_FAILED = Phrase(
    "The answer could not be checked. Try again.", "답을 검증하지 못했습니다. 다시 시도해 주세요."
)
NO_VERDICT = Phrase("The judge gave no readable verdict.", "평가 모델의 판정을 읽을 수 없었습니다.")
DROPPED = Phrase(
    "Sentences that the sources do not support were left out.",
    "자료로 뒷받침되지 않는 문장은 제외했습니다.",
)
OPEN_PART = Phrase(
    "The sources do not answer this part: {part}",
    "다음 부분은 자료에서 답을 찾지 못했습니다: {part}",
)
DISPUTED = Phrase("The sources disagree.", "자료마다 값이 다릅니다.")
OTHER_SUBJECT = Phrase(
    "Its source is not about “{words}”.", "근거가 ‘{words}’에 대한 내용이 아닙니다."
)
OTHER_LANGUAGE = Phrase("According to the sources: {text}", "자료에 따르면 다음과 같습니다: {text}")
UNVERIFIED = Phrase("Unverified: {text}", "검증되지 않음: {text}")
CHECKS_OFF = Phrase(
    "It was not checked against the sources.", "자료와 대조하여 검증하지 않았습니다."
)
MODEL_DOWN = Phrase(
    "The language model was unavailable ({cause}).",
    "언어 모델을 사용할 수 없었습니다({cause}).",
)
QUOTED_INSTEAD = Phrase(
    "This answer is quoted from the sources instead.", "대신 자료를 그대로 인용했습니다."
)
DRAFTS_FAILED = Phrase(
    "The language model's drafts failed the check.",
    "언어 모델의 초안이 검증을 통과하지 못했습니다.",
)
CUT_SHORT = Phrase(
    "The language model ran out of tokens, so its answer may be incomplete.",
    "언어 모델의 출력 한도에 도달하여 답이 불완전할 수 있습니다.",
)
RESPELT = Phrase("“{typed}” was read as “{meant}”.", "‘{typed}’을(를) ‘{meant}’(으)로 읽었습니다.")
NOTED = Phrase("Noted: {facts}.", "확인했습니다: {facts}.")
NOTED_AWAY = Phrase(
    "Noted as not applying: {facts}.", "해당하지 않는 것으로 확인했습니다: {facts}."
)
SAVED = Phrase("Saved to your profile: {facts}.", "프로필에 저장했습니다: {facts}.")
ASK_AWAY = Phrase("What would you like to know?", "무엇이 궁금하신가요?")
NO_QUESTION = Phrase("The message holds no question.", "질문이 없는 메시지입니다.")
SILENT_ON = Phrase(
    "I found nothing in the sources on how this bears on: {facts}.",
    "다음 사항과 관련된 내용은 자료에서 찾지 못했습니다: {facts}.",
)
SOURCES = Phrase("Sources:", "출처:")
FOR_OTHER = Phrase(
    "This answer is for someone else ({whom}). Say “I” to ask for yourself.",
    "앞서 말씀하신 분을 기준으로 한 답변입니다. 본인에 대한 질문에는 ‘제가’를 넣어 주세요.",
)
NOT_FOR_THEM = Phrase(
    "Its source does not take this person's circumstances into account.",
    "근거가 이 분의 상황을 고려한 내용이 아닙니다.",
)
