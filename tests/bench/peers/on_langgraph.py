"""Self-correcting RAG on LangGraph: with a model as the grader, or with the heuristic scorer."""

from functools import cache
from typing import TypedDict

from langchain_core.documents import Document
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnableParallel
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_huggingface import HuggingFaceEmbeddings
from langchain_openai import ChatOpenAI
from langchain_text_splitters import RecursiveCharacterTextSplitter
from langgraph.graph import END, START, StateGraph

from bench.peers import ANSWER, block
from corrag.text.tokens import count_tokens
from corrag_cli.simulation.behaviour import MODEL
from corrag_refine.scorers import heuristic

PASSAGES, PASSAGE_TOKENS = 4, 250
_QUESTION, _DRAFT = block("question", "{question}"), block("answer", "{draft}")
_RELEVANT = (
    "You grade a retrieved document. It is relevant if its words or meaning bear on the user's "
    "question; the aim is only to drop mistaken retrievals. Reply yes or no."
)
_GROUNDED = "You grade whether an answer is grounded in the retrieved facts. Reply yes or no."
_USEFUL = "You grade whether an answer resolves the user's question. Reply yes or no."
_REWRITE = "Rewrite the question so that it suits a search of a vector store, keeping its intent."


class State(TypedDict, total=False):
    question: str
    documents: list[Document]
    sources: str
    draft: str
    tokens: int
    retries: int
    verdict: str


class Steps:
    def __init__(self, documents, url, settings):
        self._settings = settings
        splitter = RecursiveCharacterTextSplitter(
            chunk_size=PASSAGE_TOKENS, chunk_overlap=0, length_function=count_tokens
        )
        passages = [
            f"{one.title}\n{text}" for one in documents for text in splitter.split_text(one.text)
        ]
        store = InMemoryVectorStore.from_texts(passages, _embedder(settings.embed_model))
        self._retriever = store.as_retriever(search_kwargs={"k": PASSAGES})
        model = ChatOpenAI(model=MODEL, base_url=url, api_key="none", use_responses_api=False)

        def chain(rules, *parts):
            return ChatPromptTemplate([("system", rules), ("human", "\n".join(parts))]) | model

        def grader(rules, *parts):
            return chain(rules, *parts) | (lambda reply: reply.content == "yes")

        self._answer = chain(ANSWER, "{sources}", _QUESTION)
        self._rewrite = chain(_REWRITE, _QUESTION) | StrOutputParser()
        self._relevant = grader(_RELEVANT, "{sources}", _QUESTION)
        self._grounded = grader(_GROUNDED, "{sources}", _DRAFT)
        self._useful = grader(_USEFUL, _QUESTION, _DRAFT)

    def retrieve(self, state):
        return _holding(self._retriever.invoke(state["question"]))

    def grade(self, state, at_once):
        found = state["documents"]
        asked = [state | _holding([one]) for one in found]
        grades = self._relevant.batch(asked) if at_once else map(self._relevant.invoke, asked)
        kept = [one for one, relevant in zip(found, grades, strict=True) if relevant]
        return _holding(kept) | {"verdict": "generate" if kept else "rewrite"}

    def generate(self, state):
        reply = self._answer.invoke(state)
        return {"draft": reply.content, "tokens": reply.usage_metadata["output_tokens"]}

    def check(self, state, at_once):
        if at_once:
            grades = RunnableParallel(grounded=self._grounded, useful=self._useful).invoke(state)
            grounded, useful = grades["grounded"], grades["useful"]
        else:
            grounded = self._grounded.invoke(state)
            useful = grounded and self._useful.invoke(state)
        return {"verdict": "again" if not grounded else "done" if useful else "rewrite"}

    def score(self, state):
        """By tokens, since the simulated model spends part of an answer's length unseen."""
        weights = self._settings.heuristic_weights
        score = heuristic(4 * state["tokens"], bool(state["documents"]), False, weights)
        return {"verdict": "done" if score >= self._settings.threshold else "rewrite"}

    def rewrite(self, state):
        return {"question": self._rewrite.invoke(state)} | self.again(state)

    def again(self, state):
        return {"retries": state["retries"] + 1}

    def route(self, state):
        spent = state["retries"] >= self._settings.max_retries
        verdict = state["verdict"]
        return END if verdict == "done" or (spent and verdict != "generate") else verdict


def build(variant, documents, url, settings):
    """`variant` is `sequential`, `concurrent` or `heuristic`."""
    steps, graph, at_once = (
        Steps(documents, url, settings),
        StateGraph(State),
        variant != "sequential",
    )
    for step in (steps.retrieve, steps.generate, steps.rewrite):
        graph.add_node(step.__name__, step)
    graph.add_edge(START, "retrieve").add_edge("rewrite", "retrieve").add_edge("generate", "check")
    if variant == "heuristic":
        graph.add_node("check", steps.score).add_edge("retrieve", "generate")
    else:
        graph.add_node("grade", lambda state: steps.grade(state, at_once))
        graph.add_node("check", lambda state: steps.check(state, at_once))
        graph.add_node("again", steps.again).add_edge("again", "generate")
        graph.add_edge("retrieve", "grade").add_conditional_edges("grade", steps.route)
    app = graph.add_conditional_edges("check", steps.route).compile()

    def ask(question):
        state = app.invoke({"question": question, "retries": 0})
        return state["draft"] if state["verdict"] == "done" else None

    return ask


@cache
def _embedder(name):
    return HuggingFaceEmbeddings(model_name=name)


def _holding(documents):
    sources = "\n".join(block("source", one.page_content) for one in documents)
    return {"documents": documents, "sources": sources}
