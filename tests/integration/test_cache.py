"""The cache's tasks, on a real Redis and a real database. Retrieve's models are stood in for."""

import json
import unicodedata
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from corrag import routes
from corrag.errors import Unavailable
from corrag.messages import Ask, Erase, Forget, Scope, Store
from corrag.messages.context import Context
from corrag.schemas import Answer, Fact, Rejection, Round, Usage
from corrag.schemas.agent import Reflection, Step
from corrag.settings import Policy, Settings
from corrag.store import jobs
from corrag.store.collections import Collections, bump_version
from corrag.store.schema.cache import followers
from corrag.worker import Worker
from corrag_cache import flights
from corrag_cache.service import Keeper
from corrag_retrieve.describing import describe

QUESTION = "What is the dose of metformin?"
REORDERED = "What is the metformin dose?"
ANSWER = Answer(text="2,550 mg.", status="answered")


class Bench:
    def __init__(self, database, redis_url, **settings):
        url = database.engine.url.render_as_string(hide_password=False)
        self.worker = Worker("cache", Settings(redis_url=redis_url, database_url=url, **settings))
        self.keeper, self.redis = Keeper(self.worker), self.worker.bus.redis
        self.collection = Collections(database).put("t", "c")
        self.embed, self.hops = lambda _: [1.0, 0.0], 0

    def ask(self, question=QUESTION, scope=(), **fields):
        whole = {"tenant": "t", "collection_id": self.collection.id}
        whole |= {"version": self.collection.version, **dict(scope)}
        fields = {"policy": Policy(), "conversation_id": "c"} | fields
        return self.accept("ask", Ask(question=question, scope=Scope(**whole), **fields))

    def accept(self, kind, message):
        with self.worker.database.write() as connection:
            return jobs.create(connection, "t", kind, message, 600)

    def carry(self, send):
        while send and send.routes[0] == routes.DESCRIBE:
            self.hops += 1
            embedder = SimpleNamespace(query=self.embed)
            send = self.keeper.resume(describe(send.message, None, embedder))
        return send

    def deliver(self, ask, answer=ANSWER, **fields):
        self.worker.answer(ask.job_id, ask, answer, ())
        return Store(ask=ask, answer=answer, revision_ids=set(), **fields)

    def keep(self, ask, answer=ANSWER, **fields):
        self.carry(self.keeper.store(self.deliver(ask, answer, **fields)))

    def look_up(self, ask):
        """How it ends. A miss runs no further, so that it leads nobody."""
        if send := self.carry(self.keeper.look_up(ask)):
            assert (send.routes, send.message.job_id) == ((routes.PLAN,), ask.job_id)
            self.worker.fail(ask.job_id, Unavailable("not run"))
            return "miss"
        return answer.cache if (answer := self.answer(ask)) else "waits"

    def answer(self, ask):
        result = self.worker.jobs.get("t", ask.job_id).result
        return result and Answer.model_validate_json(result)

    def flight(self, **fields):
        leader, follower = self.ask(), self.ask(**fields)
        assert self.keeper.look_up(leader).routes == (routes.PLAN,)
        assert self.look_up(follower) == "waits"
        return leader, follower

    def planned(self):
        return self.worker.bus.waiting_jobs(("coordinator",))

    def stored(self):
        return list(self.redis.scan_iter("corrag:cache:*"))


@pytest.fixture
def start(database, redis_url):
    benches = []

    def started(**settings):
        benches.append(Bench(database, redis_url, **settings))
        return benches[-1]

    started().redis.flushall()
    yield started
    for one in benches:
        one.worker.database.engine.dispose()


@pytest.fixture
def bench(start):
    return start()


on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@on_sqlite
def test_only_a_reordered_question_needs_the_embedder(bench):
    assert (bench.look_up(bench.ask("최대 용량은?")), bench.hops) == ("miss", 0)
    bench.keep(bench.ask())
    bench.hops = 0
    asked = [QUESTION.upper(), "Please tell me the dose of metformin.", "What is the dose of iron?"]
    assert [bench.look_up(bench.ask(one)) for one in asked] == ["exact", "semantic", "miss"]
    assert bench.hops == 0
    assert (bench.look_up(bench.ask(REORDERED)), bench.hops) == ("semantic", 1)
    for bench.embed in (lambda _: [0.8, 0.6], lambda _: 1 / 0):
        assert bench.look_up(bench.ask(REORDERED)) == "miss"


@on_sqlite
def test_korean_spacing_needs_no_morphemes(bench):
    bench.keep(bench.ask("최대 용량은?"))
    assert bench.look_up(bench.ask(unicodedata.normalize("NFD", " 최대용량은\n"))) == "exact"
    assert bench.look_up(bench.ask("최소 용량은?")) == "miss"


@on_sqlite
def test_an_entry_serves_only_its_scope(bench, start):
    bench.keep(bench.ask())
    fact = Fact(slot="age", value="65", quote="I am 65")
    scopes = [{"tenant": "u"}, {"collection_id": 99}, {"version": 2}, {"filter": {"tag": "a"}}]
    scopes += [{"pack": "medical"}, {"groups": []}, {"groups": ["staff"]}]
    others = [{"scope": one} for one in scopes] + [{"choice": "1"}]
    others += [{"policy": Policy(threshold=0.6)}, {"context": Context(profile="digest")}]
    others += [{"context": Context(facts=[fact])}, {"context": Context(route="symptom")}]
    for question in (QUESTION, REORDERED):
        assert {bench.look_up(bench.ask(question, **one)) for one in others} == {"miss"}
    for setting in ("llm_model", "embed_model", "rerank_model", "entail_model"):
        assert start(**{setting: "another"}).look_up(bench.ask()) == "miss"
    assert start().look_up(bench.ask(REORDERED, user_id="other")) == "semantic"


@on_sqlite
@pytest.mark.parametrize(("llm_model", "found"), [(None, "exact"), ("any", "miss")])
def test_a_conversation_counts_where_a_model_reads_it(start, llm_model, found):
    bench, hers = start(llm_model=llm_model), Context(history="User: I am Ann.")
    bench.keep(bench.ask(context=hers))
    assert bench.look_up(bench.ask(context=hers)) == "exact"
    assert bench.look_up(bench.ask(context=Context(history="User: I am Bob."))) == found


@on_sqlite
def test_a_reordered_question_finds_a_vector_that_was_still_on_its_way(bench):
    storing = bench.keeper.store(bench.deliver(bench.ask()))
    second = bench.ask(REORDERED)
    looking = bench.keeper.look_up(second)
    assert (bench.carry(storing), bench.carry(looking)) == (None, None)
    assert bench.answer(second).cache == "semantic"


@on_sqlite
def test_an_entry_holds_nothing_of_its_asker(bench):
    question = "What is the dose of zqmine?"
    hers, his = (Fact(id=who, slot="age", value="65", quote=who) for who in ("zqmine", "his"))
    personal = dict.fromkeys(("id", "conversation_id", "trace_id"), "zqmine") | {
        "rounds": [Round(query=question, score=1, document_ids=[])],
        "rejected": [Rejection(claim="zqmine", why="zqmine")],
        "steps": [Step(tool="search", arguments={"query": question})],
        "reflection": Reflection(
            confidence=1,
            needs_improvement=False,
            completeness=1,
            sufficient=True,
            missing=["zqmine"],
        ),
        "notices": [f"Searched for {question}", "Quoted."],
        "facts_used": [hers],
        "usage": Usage(llm_calls=1),
    }
    first = bench.ask(question, user_id="zqmine", context=Context(facts=[hers], urgent=["zqmine"]))
    bench.keep(first, ANSWER.model_copy(update=personal))
    held = [*bench.stored(), *bench.redis.mget(bench.stored())]
    assert "zqmine" not in repr(held)
    second = bench.ask(question, context=Context(facts=[his]))
    assert bench.look_up(second) == "exact"
    answer = bench.answer(second)
    assert (answer.facts_used, answer.notices, answer.usage) == ([his], ["Quoted."], Usage())


@on_sqlite
def test_only_a_checked_answer_on_the_present_documents_is_kept(bench):
    for status in ("partial", "no_answer", "clarify", "unverified"):
        bench.keep(bench.ask(), ANSWER.model_copy(update={"status": status}))
    bench.keep(bench.ask(), lasting=False)
    bench.keep(bench.ask(), ANSWER.model_copy(update={"text": "x" * 10**6}))
    with bench.worker.database.write() as connection:
        bump_version(connection, bench.collection.id)
    bench.keep(bench.ask())
    assert set(bench.stored()) <= {b"corrag:cache:ledger"}


@on_sqlite
def test_it_is_bounded_in_number_size_and_age(start):
    questions = [f"What is part {number}?" for number in range(4)]
    for bound in ({"cache_entries": 2}, {"cache_megabytes": 0.025}):
        bench = start(cache_seconds=500, **bound)
        for question in questions:
            bench.keep(bench.ask(question), ANSWER.model_copy(update={"text": "x" * 10_000}))
        found = [bench.look_up(bench.ask(one)) for one in questions]
        assert found == ["miss", "miss", "exact", "exact"]
        assert all(0 < bench.redis.ttl(key) <= 500 for key in bench.stored())
        bench.keeper.forget(Forget(collection_id=bench.collection.id))
        assert bench.stored() == [b"corrag:cache:ledger"]
        assert bench.redis.hgetall("corrag:cache:ledger") == {b"bytes": b"0"}


@on_sqlite
def test_erasing_a_user_removes_their_entries_and_those_on_the_way(bench):
    bench.keep(bench.ask(user_id="ann"))
    bench.keep(bench.ask("What is iron?", user_id="bob"))
    late, later = (bench.deliver(bench.ask(one, user_id="ann")) for one in ("Why?", "How?"))
    described = bench.keeper.store(later)
    for one in (late, later):
        bench.worker.jobs.forget(one.ask.job_id)
    erase = bench.accept("erase", Erase(tenant="t", user_id="ann"))
    bench.keeper.forget_user(erase)
    bench.carry(bench.keeper.store(late))
    bench.carry(described)
    found = [bench.look_up(bench.ask(one)) for one in (QUESTION, "Why?", "How?", "What is iron?")]
    assert found == ["miss", "miss", "miss", "exact"]
    assert bench.worker.jobs.get("t", erase.job_id).state == "done"


def test_a_follower_gets_any_answer_as_its_own_from_any_replica(bench, start):
    leader, follower = bench.flight(conversation_id="mine", context=Context(urgent=["Call 119."]))
    bench.keeper.tend_followers()
    bench.redis.flushall()
    start().keep(leader, Answer(text="None.", status="no_answer"))
    answer = bench.answer(follower)
    assert (answer.id, answer.conversation_id) == (follower.job_id, "mine")
    assert (answer.status, answer.text) == ("no_answer", "Call 119.\n\nNone.")
    assert (bench.planned(), bench.look_up(bench.ask())) == (set(), "miss")


@pytest.mark.parametrize("end", ["failed", "erased", "lost"])
def test_a_follower_runs_alone_if_its_leader_brings_nothing(bench, end, monkeypatch):
    leader, follower = bench.flight()
    lease = bench.worker.jobs.get("t", follower.job_id).lease
    bench.keeper.tend_followers()
    assert bench.worker.jobs.get("t", follower.job_id).lease > lease
    if end == "failed":
        bench.worker.fail(leader.job_id, Unavailable("down"))
    elif end == "erased":
        bench.worker.jobs.forget(leader.job_id)
    else:
        bench.deliver(leader)
        monkeypatch.setattr(flights, "_GRACE_SECONDS", 0)
    for _ in range(2):
        bench.keeper.tend_followers()
    (sent,) = bench.redis.lrange("coordinator", 0, -1)
    assert json.loads(sent)["headers"]["id"].startswith(follower.job_id)
    assert bench.keeper.look_up(bench.ask()).routes == (routes.PLAN,)


@on_sqlite
def test_a_follower_that_was_started_again_is_let_go(bench):
    _, follower = bench.flight()
    bench.worker.jobs.restart(bench.worker.jobs.get("t", follower.job_id))
    bench.keeper.tend_followers()
    with bench.worker.database.read() as connection:
        assert (connection.execute(select(followers)).all(), bench.planned()) == ([], set())
