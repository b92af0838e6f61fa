import json
import re

from playwright.sync_api import expect

from corrag.schemas import Answer, Job
from support.page import DOSE, LEAFLET, MARKUP
from support.table_samples import FILES

EVENTS = "**/v1/jobs/*/events"


def test_a_sentence_leads_to_its_passage_and_on_to_its_document(visitor):
    turn, panel = visitor.ask(DOSE), visitor.panel
    turn.locator(".sentence", has_text="2,550 mg").locator("span").click()
    expect(panel.locator("mark")).to_have_text("The maximum dose is 2,550 mg a day.")
    expect(panel.locator(".passage")).to_contain_text("usual starting dose")
    visitor.press("Open the whole document")
    expect(panel).to_contain_text("Store the tablets")
    expect(panel.locator("mark")).to_have_text("The maximum dose is 2,550 mg a day.")
    visitor.page.keyboard.press("Escape")
    expect(turn.get_by_role("button", name="Source 1")).to_be_focused()

    follow_up = visitor.ask("What about children?")
    expect(follow_up).to_contain_text(re.compile("Understood as: .*metformin for children"))
    expect(follow_up.locator(".missing")).to_contain_text("What is missing")
    follow_up.get_by_role("button", name="How it was answered").click()
    expect(panel.locator(".timeline li").first).to_contain_text("Round 1")


def test_a_choice_is_a_chip_that_leads_to_its_table(visitor):
    body = {"documents": [{"id": "welding.html", "text": FILES["welding.html"]}]}
    visitor.api.post("/v1/collections/welding/documents?wait=true", json=body).raise_for_status()
    visitor.open("chat", "welding")
    chips = visitor.ask("철판 아크용접 품셈 알려줘").locator(".choices button")
    chips.nth(1).click()
    table = visitor.page.locator(".turn").nth(1).locator("table")
    expect(table.locator("tbody td")).to_have_text(["12", "0.240", "7", "20", "0.350", "11"])
    expect(chips.first).to_be_disabled()


def test_a_table_has_its_real_headers_and_its_answering_cells_marked(visitor):
    table = visitor.ask("What was Morrow's market share in 2024?").locator("table")
    expect(table.locator("mark")).to_have_text(["22.5"])
    expect(table.locator("thead tr")).to_have_count(2)
    expect(table.locator("th[rowspan='2']")).to_have_text("Brand")
    expect(table.locator("th[colspan='2']")).to_have_text("Share (%)")

    worked = visitor.ask("By how much did Leafline's share change from 2024 to 2025?")
    expect(worked.locator(".calculation")).to_contain_text("1.6")
    expect(worked.locator("td mark")).to_have_text(["31.0", "29.4"])


def test_progress_survives_a_reload_and_a_question_can_be_stopped(visitor, stack):
    with stack.paused("refine"):
        turn = visitor.send("At what temperature should metformin tablets be stored?")
        expect(turn.locator(".progress")).to_contain_text("Searching")
        visitor.page.reload()
        expect(turn.locator(".progress")).to_contain_text("Searching")
        visitor.press("Stop")
        expect(turn).to_contain_text("You stopped this question.")
    visitor.press("Ask again")
    expect(visitor.page.locator(".prose")).to_contain_text("25 °C")


def test_a_broken_stream_is_resumed_after_its_last_event(visitor):
    resumed = []

    def cut_short(route):
        resumed.append(route.request.headers["last-event-id"])
        if len(resumed) > 1:
            return route.continue_()
        return route.fulfill(body='id: 1-0\r\nevent: searching\r\ndata: {"round": 2}\r\n\r\nid: 2')

    visitor.page.route(EVENTS, cut_short)
    expect(visitor.ask(DOSE)).to_contain_text("2,550 mg")
    assert resumed == ["", "1-0"]


def test_all_that_a_model_or_a_document_wrote_is_shown_as_text(visitor):
    cited = {"document_id": MARKUP, "title": MARKUP}
    answer = Answer(
        text=f"Call 119. {MARKUP}",
        status="partial",
        reason=MARKUP,
        urgent=["Call 119."],
        mode="agent",
        sentences=[{"text": MARKUP, "citations": [0]}],
        citations=[cited | {"quote": MARKUP}],
        evidence=[cited | {"text": f"Before {MARKUP}", "score": 1}],
        rejected=[{"claim": f"Wrong {MARKUP}", "why": "Another figure."}],
        steps=[{"tool": "search", "thought": MARKUP, "arguments": {"query": MARKUP}}],
        reflection={"confidence": 0.4, "completeness": 0.5, "missing": ["the price"]}
        | {"needs_improvement": True, "sufficient": False},
    )
    job = Job(id="1", kind="ask", state="done", answer=answer).model_dump_json()
    page, panel = visitor.page, visitor.panel
    page.route(EVENTS, lambda route: route.fulfill(body=f"event: final\ndata: {job}\n\n"))
    turn = visitor.ask(MARKUP)
    expect(turn.locator(".answer > *").first).to_have_text("Call 119.")
    expect(turn.locator(".prose")).to_have_text(f"{MARKUP}1")
    visitor.press("Source 1")
    expect(panel.locator("mark")).to_have_text(MARKUP)
    turn.get_by_role("button", name="1 rejected").click()
    expect(panel.locator("del")).to_have_text(f"Wrong {MARKUP}")
    for text in ("Another figure.", "Step 1", "Left open: the price"):
        expect(panel).to_contain_text(text)
    expect(page.locator("b, img[src=x]")).to_have_count(0)

    assert visitor.faults == []
    attempt = f"try {{ document.body.innerHTML = {json.dumps(MARKUP)} }} catch (e) {{ e.name }}"
    assert page.evaluate(attempt) == "TypeError"
    visitor.faults.clear()


def test_a_past_conversation_keeps_its_citation_when_the_source_goes(visitor):
    path, page = "/v1/collections/past/documents", visitor.page
    visitor.api.post(f"{path}?wait=true", json={"documents": [LEAFLET]}).raise_for_status()
    visitor.open("chat", "past")
    visitor.ask(DOSE)
    visitor.api.delete(f"{path}/{LEAFLET['id']}").raise_for_status()
    visitor.open("chat", "past")
    page.get_by_role("link", name=DOSE).click()
    expect(page.locator(".sources")).to_contain_text("Deleted")
    visitor.press("Source 1")
    expect(visitor.panel.locator("mark")).to_contain_text("2,550 mg")
    expect(visitor.panel).to_contain_text("has since been deleted")

    page.get_by_role("link", name=DOSE).hover()
    visitor.press(f"Delete {DOSE}")
    visitor.press("Delete", visitor.dialog)
    expect(page.locator(".welcome")).to_be_visible()
    expect(page.locator(".history li")).to_have_count(0)


def test_a_refused_question_stays_in_the_box(visitor):
    page = visitor.page
    page.route("**/v1/ask?*", lambda route: route.abort())
    visitor.box.fill(DOSE)
    visitor.box.press("Enter")
    expect(page.locator(".composer")).to_contain_text("The server cannot be reached.")
    page.reload()
    expect(visitor.box).to_have_value(DOSE)


def test_in_korean_on_a_phone_enter_does_not_send_while_composing(visit, admin):
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    visitor = visit(locale="ko-KR", color_scheme="dark", **phone).sign_in(admin)
    page, sent = visitor.page, []
    page.on("request", lambda request: "/v1/ask" in request.url and sent.append(request.post_data))
    keys = page.context.new_cdp_session(page)
    visitor.box.fill("2025년 Morrow의 Share")
    keys.send("Input.imeSetComposition", {"text": "는", "selectionStart": 1, "selectionEnd": 1})
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    keys.send("Input.insertText", {"text": "는?"})
    page.keyboard.press("Enter")
    expect(page.locator("td mark")).to_have_text("25.1")
    assert [json.loads(one)["question"] for one in sent] == ["2025년 Morrow의 Share는?"]
    assert page.locator("main").evaluate("main => main.scrollWidth") <= 360

    visitor.press("메뉴")
    dark = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    visitor.press("밝은 화면/어두운 화면")
    expect(page.locator("body")).not_to_have_css("background-color", dark)
    visitor.press("English")
    expect(page.locator(".status")).to_have_text("Checked against the sources")
