"""Migrations under a race, and a database that is slow, frozen or full."""

import subprocess
import sys
import uuid

import psutil
import pytest
from sqlalchemy import create_engine, exc, func, select

from corrag.errors import SetupError
from corrag.messages import Message
from corrag.outages import explain, may_pass
from corrag.settings import Settings
from corrag.store import jobs, schema
from corrag.store.database import Database
from support.stack import environment

START = """
import sys
from corrag.settings import Settings
from corrag.store.database import Database
print(flush=True), input()
Database.ready(Settings())
print("alembic" in sys.modules)
"""


def impatient(database):
    return Database(database.engine.url.render_as_string(hide_password=False), timeout=0.3)


def accept(database, size=0):
    with database.write() as connection:
        jobs.create(connection, "t" + "x" * size, "ask", Message(), 60)


@pytest.fixture
def on_postgres(postgres):
    database = Database(postgres("postgres"), timeout=0.3)
    yield database
    database.engine.dispose()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_of_replicas_that_start_together_one_migrates(kind, request, tmp_path):
    settings = {"data_dir": tmp_path / "new"}
    if kind == "postgresql":
        url_of, name = request.getfixturevalue("postgres"), f"t{uuid.uuid4().hex}"
        admin = create_engine(url_of("postgres"), isolation_level="AUTOCOMMIT")
        with admin.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        admin.dispose()
        settings["database_url"] = url_of(name)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", START]
    replicas = [subprocess.Popen(command, env=environment(**settings), **pipes) for _ in range(3)]
    for replica in replicas:
        replica.stdout.readline()
    for replica in replicas:
        print(file=replica.stdin, flush=True)
    assert sorted(one.communicate()[0].strip() for one in replicas) == ["False", "False", "True"]
    accept(database := Database.of(Settings(**settings)))
    database.engine.dispose()


def test_a_database_from_a_newer_corrag_is_refused(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SetupError, match="newer corrag"):
        database.migrate()


def test_a_lock_that_is_never_freed_gives_an_error_that_names_the_database(database):
    accept(database)
    other = impatient(database)
    with database.write() as holder:
        holder.execute(schema.jobs.update().values(hop=1))
        with pytest.raises(exc.OperationalError) as caught, other.write() as waiter:
            waiter.execute(schema.jobs.update().values(hop=2))
    assert "database" in str(explain(caught.value))
    assert may_pass(caught.value)
    other.engine.dispose()


def test_only_a_patient_transaction_may_be_slow(on_postgres):
    slow = select(func.pg_sleep(0.5))
    with on_postgres.write(patient=True) as connection:
        connection.execute(slow)
    with pytest.raises(exc.OperationalError, match="timeout"), on_postgres.read() as connection:
        connection.execute(slow)


def test_a_frozen_server_is_given_up_on_and_a_new_connection_made(on_postgres):
    with on_postgres.read() as connection:
        server = psutil.Process(connection.scalar(select(func.pg_backend_pid())))
        server.suspend()
        try:
            with pytest.raises(exc.OperationalError, match="did not answer"):
                connection.scalar(select(1))
        finally:
            server.resume()
    with on_postgres.read() as connection:
        assert connection.scalar(select(1)) == 1


def test_a_full_disk_is_named_and_leaves_nothing_half_written(tmp_path):
    database = Database.ready(Settings(data_dir=tmp_path))
    with database.read() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")  # as many as it has
    with pytest.raises(exc.OperationalError) as caught:
        accept(database, size=1_000_000)
    assert "disk is full" in str(explain(caught.value))
    assert not may_pass(caught.value)
    with database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(schema.jobs)) == 0
