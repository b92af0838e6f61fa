import contextlib
import gzip
import io
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import insert, inspect, select
from typer.testing import CliRunner

from corrag.bus import Bus, alive_key
from corrag.errors import Conflict, InvalidInput, SetupError
from corrag.settings import Settings
from corrag.store import backup_file
from corrag.store.backups import back_up, restore
from corrag.store.collections import Collections
from corrag.store.database import Database, known_schemas, schema_of, upgrade
from corrag.store.schema import collections, metadata, terms
from corrag_cli import stores
from corrag_cli.launcher import claimed
from corrag_cli.main import app
from support.library import add

PACKS = {"tea.toml": "# 차\n".encode(), "wine/terms.TOML": b"# wine\n"}
SAMPLES = {
    str: "줄\n\u2028'\"\\",
    int: 7,
    float: 0.1 + 0.2,
    bool: True,
    bytes: bytes(range(256)),
    date: date(2024, 2, 29),
}


def fill(database):
    """Two rows in every table, whatever tables there are: one full, and one with every null."""
    with database.write() as connection:
        for table in metadata.sorted_tables:
            for number in (1, 2):
                connection.execute(insert(table), {c.name: _value(c, number) for c in table.c})


def _value(column, number):
    if column.nullable and number == 2:
        return None
    if column.foreign_keys:
        return _value(next(iter(column.foreign_keys)).column, number)
    if str(column.type) == "JSON":
        return {"값": [1, None, "x"]}
    sample = SAMPLES[column.type.python_type]
    return sample * number if type(sample) in (str, int) else sample


def rows_of(database):
    """Without what a restore renews."""
    with database.read() as connection:
        return {
            name: connection.execute(
                select(
                    *(one for one in table.c if one is not collections.c.version),
                    *(one.is_(None) for one in table.c),
                ).order_by(*table.primary_key)
            ).all()
            for name, table in metadata.tables.items()
            if name != "indexes"
        }


def saved(database, packs):
    back_up(database, packs, file := io.BytesIO())
    return file.getvalue()


def edited(content, old, new):
    text = gzip.decompress(content)
    assert old in text
    return gzip.compress(text.replace(old, new, 1))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A full SQLite database and its backup."""
    folder = tmp_path_factory.mktemp("source")
    database = Database.ready(Settings(data_dir=folder))
    fill(database)
    with database.write() as connection:  # an id that was given out, and whose row is gone
        row = {"id": 500, "tenant": "t", "name": "gone", "pack": "general", "version": 0}
        connection.execute(insert(collections), row)
        connection.execute(collections.delete().filter_by(id=500))
    for name, content in PACKS.items():
        (path := folder / "packs" / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return database, saved(database, folder / "packs"), folder


def test_every_row_and_pack_goes_from_sqlite_to_either_database_and_back(
    source, database, tmp_path
):
    original, content, _ = source
    rows = restore(database, tmp_path / "packs", io.BytesIO(content))
    assert rows == dict.fromkeys(metadata.tables, 2)
    assert {name: (tmp_path / "packs" / name).read_bytes() for name in PACKS} == PACKS
    back = Database(f"sqlite:///{tmp_path / 'back.db'}")
    restore(back, tmp_path / "packs", io.BytesIO(saved(database, tmp_path)))
    for copy in (database, back):
        assert rows_of(copy) == rows_of(original)
        assert Collections(copy).put("default", "new").id == 501
        assert add(copy, "new", "a", "apple pie") == 15
        assert Collections(copy).version(7) != Collections(original).version(7)
        with copy.read() as connection:
            assert not connection.execute(select(metadata.tables["indexes"])).all()


def test_a_backup_shows_one_moment(database, tmp_path):
    class Interrupted(io.BytesIO):
        def write(self, data):
            if late and len(self.getvalue()) > 100:
                add(database, late.pop(), "a", "apple pie")
            return super().write(data)

    long = "".join(f"{hash(str(number)):x}" for number in range(40_000))
    with database.write() as connection:  # an early row that gzip passes on at once
        row = {"tenant": "t", "name": "c", "pack": long, "version": 0}
        connection.execute(insert(collections), row)
    late = ["late"]
    assert back_up(database, tmp_path, Interrupted()) == {"collections": 1}
    assert not late


def test_nothing_is_overwritten_unasked(source, database, tmp_path):
    original, content, _ = source
    (tmp_path / "tea.toml").write_text("# mine")
    with pytest.raises(Conflict, match=r"tea\.toml differs"):
        restore(database, tmp_path, io.BytesIO(content))
    add(database, "mine", "a", "apple pie")
    before = rows_of(database)
    assert len(before["collections"]) == 1
    with pytest.raises(Conflict, match="--replace"):
        restore(database, tmp_path / "other", io.BytesIO(content))
    with pytest.raises(SetupError, match="CORRAG_PACKS_DIR"):
        restore(database, tmp_path / "tea.toml", io.BytesIO(content), replace=True)
    assert (rows_of(database), (tmp_path / "tea.toml").read_text()) == (before, "# mine")
    restore(database, tmp_path, io.BytesIO(content), replace=True)
    assert rows_of(database) == rows_of(original)
    assert (tmp_path / "tea.toml").read_bytes() == PACKS["tea.toml"]


def test_a_bad_file_is_refused_and_changes_nothing_even_with_replace(source, database, tmp_path):
    content, head = source[1], known_schemas()[-1]
    add(database, "mine", "a", "apple pie")
    before = rows_of(database)
    for bad, told in [
        (b"", "not a file of"),
        (gzip.compress(b"SQLite format 3"), "not a file of"),
        (edited(content, b'"corrag_backup":1', b'"corrag_backup":2'), "newer corrag"),
        (edited(content, f'"{head}"'.encode(), b'"9999"'), "newer corrag"),
        (edited(content, b'{"end":true}\n', b""), "cut short"),
        (content[:-6] + bytes([content[-6] ^ 1]) + content[-5:], "checksum"),
        (edited(content, b'"table":"collections"', b'"table":"other"'), "'other' is not as"),
        (edited(content, b"[14, ", b"[7, "), "does not fit"),
        (edited(content, b'"tea.toml"', b'"../tea.toml"'), "a line of it is wrong"),
    ]:
        with pytest.raises(InvalidInput, match=told):
            restore(database, tmp_path / "packs", io.BytesIO(bad), replace=True)
    assert rows_of(database) == before
    assert not list(tmp_path.rglob("*.toml"))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data())
def test_a_cut_or_a_changed_byte_never_reads_as_other_content(source, data):
    def read(content):
        header, items = backup_file.read(io.BytesIO(content))
        return header, list(items)

    whole = source[1]
    at = data.draw(st.integers(0, len(whole) - 1))
    changed = whole[:at] + bytes([whole[at] ^ data.draw(st.integers(1, 255))]) + whole[at + 1 :]
    with pytest.raises(InvalidInput):
        read(whole[:at])
    with contextlib.suppress(InvalidInput):
        assert read(changed) == read(whole)


def test_an_older_backup_goes_through_the_migrations(database, tmp_path):
    old = Database(f"sqlite:///{tmp_path / 'old.db'}")
    with old.write() as connection:
        upgrade(connection, "0001")
        connection.exec_driver_sql("INSERT INTO collections VALUES (3, 't', 'c', 'general', 1)")
        connection.exec_driver_sql("INSERT INTO terms VALUES (3, 'appl', 'apple', 2)")
    restore(database, tmp_path, io.BytesIO(saved(old, tmp_path)))
    with database.read() as connection:
        assert schema_of(connection) == known_schemas()[-1]
        assert connection.execute(select(terms)).all() == [(3, "appl", "", "apple", 2)]


def test_no_schema_has_a_table_that_a_backup_would_pass_over(tmp_path):
    with Database(f"sqlite:///{tmp_path / 'old.db'}").write() as connection:
        for schema in known_schemas():
            upgrade(connection, schema)
            names = set(inspect(connection).get_table_names())
            assert names - metadata.tables.keys() == {"alembic_version"}


def test_the_commands(source, tmp_path, redis_url, monkeypatch):
    def run(*words, data_dir, **more):
        return CliRunner().invoke(app, [*map(str, words), "--data-dir", str(data_dir)], **more)

    original, _, folder = source
    file, new = tmp_path / "corrag.gz", tmp_path / "new"
    assert "no database in" in run("backup", file, data_dir=new).stderr
    assert "No such file" in run("backup", new / "corrag.gz", data_dir=folder).stderr
    assert run("backup", file, data_dir=folder).exit_code == 0
    assert (list(tmp_path.iterdir()), file.stat().st_mode & 0o777) == ([file], 0o600)
    assert "exists" in run("backup", file, data_dir=folder).stderr
    monkeypatch.setattr("os.umask", lambda mask: mask)
    with claimed(new):
        assert "already runs" in run("restore", file, data_dir=new).stderr
    piped = run("backup", "-", data_dir=folder).stdout_bytes
    assert "collections: 2" in run("restore", "-", data_dir=new, input=piped).stdout
    assert rows_of(Database.ready(Settings(data_dir=new))) == rows_of(original)
    monkeypatch.setattr(stores, "_FADING_SECONDS", 0)
    bus = Bus("test", Settings(redis_url=f"{redis_url}?db=11"))
    bus.redis.set(alive_key("refine"), 1, ex=60)
    cluster = {"CORRAG_REDIS_URL": f"{redis_url}?db=11"}
    assert "refine" in run("restore", file, "--replace", data_dir=new, env=cluster).stderr


def test_the_command_line_loads_no_heavy_library():
    heavy = "{'sqlalchemy', 'celery', 'redis', 'onnxruntime', 'qdrant_client'}"
    check = f"import sys, corrag_cli.main; assert not {heavy} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)
