"""The cap on model calls, the breaker, and calls that are no longer wanted."""

import math
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from sqlalchemy import insert, update

from corrag.errors import Conflict
from corrag.hands import Abandoned, Hands
from corrag.messages import Message
from corrag.settings import Settings
from corrag.store import jobs
from corrag.store.database import Database
from corrag.store.lines import Line
from corrag.store.schema.jobs import places
from corrag_generate.slots import Breaker, NoSlot, Slots
from support.stack import until


@pytest.fixture
def sqlite(tmp_path):
    return Database.ready(Settings(data_dir=tmp_path))


def test_replicas_together_stay_within_the_cap(database):
    replicas = [Slots(database, Settings(llm_concurrency=3)) for _ in range(2)]
    flying, peaks, full = [], [], threading.Barrier(3)

    def model():
        flying.append(1)
        full.wait(60)
        peaks.append(len(flying))
        time.sleep(0.02)
        flying.pop()

    with ThreadPoolExecutor(12) as provider, ThreadPoolExecutor(12) as questions:

        def ask(number):
            replicas[number % 2].call(lambda _: provider.submit(model), math.inf)

        list(questions.map(ask, range(12)))
    assert (len(peaks), max(peaks)) == (12, 3)


def test_a_dead_replicas_place_is_freed_and_the_line_keeps_its_order(database):
    with database.write() as connection:
        connection.execute(insert(places).values(line="a", lease=time.time() + 600))
    line, other = Line(database, "a", at_once=1), Line(database, "b", at_once=1)
    with line.place() as first, line.place() as second, other.place() as elsewhere:
        assert (first.is_set(), elsewhere.is_set()) == (False, True)
        with database.write() as connection:
            connection.execute(update(places).filter_by(id=1).values(lease=0))
        assert first.wait(60)
        assert not second.is_set()


def test_a_question_that_gets_no_turn_in_time_makes_no_call(sqlite):
    slots = Slots(sqlite, Settings(llm_concurrency=1))
    with Line(sqlite, "corrag.model", 1).place(), pytest.raises(NoSlot, match="too busy"):
        slots.call(pytest.fail, time.time() + 0.1)


def test_the_call_of_a_question_that_has_ended_is_cancelled(sqlite):
    records, call, started = jobs.Jobs(sqlite), Future(), threading.Event()
    hands = Hands(records)
    with sqlite.write() as connection:
        ticket = jobs.create(connection, "t", "ask", Message(), 600).ticket

    def work():
        with hands.holding(ticket):
            Slots(sqlite, Settings()).call(lambda _: started.set() or call, math.inf)

    with ThreadPoolExecutor() as pool:
        task = pool.submit(work)
        until(started.is_set)
        records.fail(ticket.job_id, Conflict("cancelled").problem())
        hands.keep(set())
        assert isinstance(task.exception(60), Abandoned)
    assert call.cancelled()


def test_after_three_calls_that_hang_none_is_made(sqlite):
    slots = Slots(sqlite, Settings(llm_timeout=0.05))

    def hang(seconds):
        threading.Timer(seconds + 0.05, (call := Future()).set_exception, [TimeoutError()]).start()
        return call

    for _ in range(3):
        with pytest.raises(TimeoutError):
            slots.call(hang, math.inf)
    with pytest.raises(NoSlot, match="not answering"):
        slots.call(pytest.fail, math.inf)


def test_the_breaker_lets_one_call_try_after_pauses_that_grow():
    now = 0
    breaker = Breaker(lambda: now)
    for _ in range(3):
        assert breaker.admits(30)
        breaker.hung(now)
    for pause in (5, 10, 20):
        now += pause - 1
        assert not breaker.admits(30)
        now += 1
        assert [breaker.admits(30), breaker.admits(30)] == [True, False]
        now += 30
        breaker.hung(now - 30)
    breaker.answered()
    assert [breaker.admits(30), breaker.admits(30)] == [True, True]


def test_slow_calls_among_answered_ones_leave_the_breaker_closed():
    breaker = Breaker(lambda: 10)
    breaker.answered()
    for _ in range(10):
        breaker.hung(begun=9)
    assert not breaker.open
