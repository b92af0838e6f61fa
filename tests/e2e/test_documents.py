"""Documents coming and going, their metadata, and browsing their tables."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from corrag.client import Client
from corrag.errors import NotFound
from corrag.schemas import NewDocument
from support.chat_server import Held
from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import KEY, until


def found(stack, name, **wanted):
    return {hit["document_id"] for hit in stack.search(name, QUESTION, k=10, filter=wanted)}


def stores_that_hold(stack, word):
    """Every file of the data folder, byte for byte, and Redis's cache."""
    files = [path for path in stack.data_dir.rglob("*") if path.is_file()]
    holders = [path.name for path in files if word.encode() in path.read_bytes()]
    with stack.redis() as redis:
        cached = redis.mget(["none", *redis.scan_iter("corrag:cache:*")])
    return holders + ["cache"] * (word in repr(cached))


def test_text_markdown_and_html_keep_their_headings(stack):
    html = "<h1>Tea</h1><h2>Brewing</h2><p>Steep oolong for four minutes.</p><script>x=1</script>"
    name = stack.collection(
        leaflet(), {"id": "tea", "text": html}, {"id": "city", "text": "서울은 한국의 수도이다."}
    )
    best = [stack.search(name, query, k=1)[0] for query in ("maximum doses", "oolong", "서울")]
    assert [(hit["document_id"], hit["section"]) for hit in best] == [
        ("metformin", "Metformin > Dosage for adults"),
        ("tea", "Tea > Brewing"),
        ("city", ""),
    ]
    assert stack.search(stack.collection(), "oolong") == []


def test_the_same_document_twice_changes_nothing(stack):
    name = stack.collection(leaflet())
    before = stack.http.get(f"/v1/collections/{name}").json()
    [again] = stack.add(name, leaflet())["documents"]
    assert (again["unchanged"], again["state"]) == (True, "ready")
    assert stack.http.get(f"/v1/collections/{name}").json() == before
    assert len(stack.search(name, QUESTION)) == before["documents"] == 1


@pytest.mark.parametrize("word", ["zqreplaced", "zqdeleted"])
def test_a_document_that_goes_leaves_no_trace_in_any_store(stack, word):
    name = stack.collection(leaflet(more=f"It is made by {word}.", metadata={"maker": word}))
    first = stack.ask(name, QUESTION)
    hit = until(lambda: (again := stack.ask(name, QUESTION))["cache"] == "exact" and again)
    assert "cache" in stores_that_hold(stack, word)
    if word == "zqreplaced":
        stack.add(name, leaflet("2,000"))
    else:
        stack.delete(name, "metformin")
    answer = stack.ask(name, QUESTION)
    assert ("2,000" in answer["text"]) == (word == "zqreplaced")
    assert "2,550" not in repr([answer, stack.search(name, QUESTION)])
    for past in (stack.ended(one["id"])["answer"] for one in (first, hit)):
        assert (past["text"], past["changed_sources"]) == (RIGHT, {"metformin": word[2:]})
    until(lambda: not stores_that_hold(stack, word), 30)


def test_rival_uploads_and_deletes_end_in_one_whole_document(stack):
    name = stack.collection(leaflet())

    def act(number):
        if number % 4 == 0:
            return stack.http.delete(f"/v1/collections/{name}/documents/metformin").status_code
        return stack.ended(stack.upload(name, leaflet(f"{number},000")))["state"]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(act, range(1, 16))) <= {204, 404, "done"}
    document = stack.http.get(f"/v1/collections/{name}/documents/metformin")
    hits = stack.search(name, QUESTION)
    assert len(hits) == document.is_success
    assert all(hit["text"] in document.json()["text"] for hit in hits)


@pytest.mark.parametrize("dose", ["2,000", None])
def test_a_question_under_way_never_cites_a_document_that_went(model_stack, model, dose):
    name, held = model_stack.collection(leaflet()), Held(RIGHT)
    model.script(held)
    with model_stack.paused("refine"):
        job_id = model_stack.submit(name, QUESTION)
        until(lambda: model.requests)
        model.script(RIGHT.replace("2,550", "2,000"))
        if dose:
            model_stack.add(name, leaflet(dose))
        else:
            model_stack.delete(name, "metformin")
    answer = model_stack.ended(job_id)["answer"]
    assert answer["status"] == ("answered" if dose else "no_answer")
    assert "2,550" not in repr(answer)


def test_a_bad_file_fails_alone_and_leaves_the_edition_before_it(stack):
    name = stack.collection(leaflet())
    files = [("file", ("metformin", b"%PDF-1.7 damaged")), ("file", ("note.txt", b"Keep dry."))]
    response = stack.http.post(f"/v1/collections/{name}/documents?wait=true", files=files)
    assert response.status_code == 422
    assert "1 of 2" in response.json()["detail"]
    assert found(stack, name) == {"metformin", "note.txt"}


@pytest.mark.parametrize("document_id", ["a/b/../c.md", "..", "약 %2F?#.txt", "/a/"])
def test_any_id_goes_through_the_client(stack, document_id):
    name = stack.collection()
    with Client(stack.url, KEY) as client:
        stack.ended(client.add(name, [NewDocument(id=document_id, text="Keep dry.")]).id)
        assert client.document(name, document_id).id == document_id
        client.delete(name, document_id)
        with pytest.raises(NotFound):
            client.document(name, document_id)


def test_filters_and_the_edition_in_force(stack):
    def edition(name, dose, **metadata):
        return leaflet(dose, id=name, metadata=metadata)

    name = stack.collection(
        edition("old", "2,000", effective_date="2020-01-01", tags=["Oral", "adult"]),
        edition("new", "2,550", effective_date="2024-01-01", supersedes="old", tags="oral"),
        edition("next", "3,000", effective_date="2999-01-01", supersedes=["new"]),
    )
    assert found(stack, name) == {"new"}
    assert found(stack, name, as_of="2023-12-31") == {"old"}
    assert found(stack, name, editions="all") == {"old", "new", "next"}
    assert found(stack, name, editions="all", tags="oral") == {"old", "new"}
    assert found(stack, name, editions="all", tags="oral", document_id=["old", "next"]) == {"old"}
    assert found(stack, name, tags=[]) == found(stack, name, unknown=1) == set()
    now, then = (stack.ask(name, QUESTION, filter=one) for one in ({}, {"as_of": "2021-01-01"}))
    assert (now["text"], now["citations"][0]["effective_date"]) == (RIGHT, "2024-01-01")
    assert "2,000" in then["text"]
    stack.delete(name, "new")
    assert found(stack, name) == {"old"}


def test_a_table_is_browsed_paged_and_downloaded(stack):
    rows = [[f"품목 {n}", f"0.{n:03}0"] for n in range(499)] + [["=1+1", "-5"]]
    lines = "\n".join(f"| {label} | {value} |" for label, value in rows)
    text = f"# Book\n\nIntro.\n\n## Rates\n\n| item | rate |\n|---|---|\n{lines}"
    root = f"/v1/collections/{stack.collection({'id': 'a/b.md', 'text': text})}"

    def get(path, **query):
        return stack.http.get(f"{root}/{path}", params={"document_id": "a/b.md", **query})

    intro, rates = get("sections").json()
    assert (intro["path"], intro["table_ids"], rates["path"]) == (["Book"], [], ["Book", "Rates"])
    table = f"tables/{rates['table_ids'][0]}"
    pages = [get(table, offset=offset, limit=200).json() for offset in (0, 200, 400, 600)]
    assert [row for page in pages for row in page["rows"]] == rows
    assert {page["total_rows"] for page in pages} == {500}
    assert stack.http.get(f"{root}/documents/a/b.md").json()["tables"][0]["rows"] == rows
    download = list(csv.reader(io.StringIO(get(f"{table}/csv").content.decode("utf-8-sig"))))
    assert download == [["item", "rate"], *rows[:-1], ["'=1+1", "-5"]]
    assert get("tables/none").status_code == 404
