import json

from playwright.sync_api import expect

from support.page import DOSE, LEAFLET, MARKUP

PRICES = "Item,Price\n" + "".join(f"part {at},{at}00\n" for at in range(1, 31))
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def test_documents_are_dropped_previewed_replaced_and_deleted(visitor):
    page, panel = visitor.page, visitor.panel
    visitor.press("New collection")
    page.get_by_label("Name", exact=True).fill("단가표")
    visitor.press("Create")
    expect(page.get_by_text("No documents.")).to_be_visible()

    name = "가격 #1?.csv"
    page.evaluate(DROP, [name, PRICES + f"{MARKUP},1\n"])
    damaged = {"name": "broken.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7 broken"}
    page.locator("input[type=file]").set_input_files([damaged])
    uploads = page.locator(".uploads li")
    expect(uploads.filter(has_text=name)).to_contain_text("Ready")
    expect(uploads.filter(has_text="broken.pdf").locator(".problem")).to_contain_text("PDF")

    page.locator(".documents .name").click()
    expect(panel).to_contain_text("8 of 31 rows")
    visitor.press("Show more", panel.locator(".table"))
    expect(panel.locator("tbody tr")).to_have_count(31)
    expect(panel.locator("tbody tr").last).to_contain_text(MARKUP)

    page.evaluate(DROP, [name, PRICES])
    expect(visitor.dialog).to_contain_text(name)
    visitor.press("Cancel")
    visitor.press(f"Delete {name}")
    visitor.press("Delete", visitor.dialog)
    expect(page.get_by_text("No documents.")).to_be_visible()
    assert visitor.api.get("/v1/collections/단가표").json()["documents"] == 0


def test_a_dropped_folder_gives_ids_by_path_and_skips_hidden_files(visitor, tmp_path):
    (tmp_path / "2025").mkdir()
    for name in ("notes.txt", "2025/notes.txt", ".DS_Store"):
        (tmp_path / name).write_text(f"The notes in {name}.")
    visitor.api.put("/v1/collections/folder").raise_for_status()
    visitor.open("documents", "folder")
    mouse = visitor.page.context.new_cdp_session(visitor.page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 200, "data": data})
    expect(visitor.page.locator(".uploads .done")).to_have_count(2)
    expect(visitor.page.locator(".uploads li")).to_have_count(2)
    listed = visitor.api.get("/v1/collections/folder/documents").json()
    assert [one["id"] for one in listed] == ["2025/notes.txt", "notes.txt"]


def test_a_profile_is_seen_corrected_exported_and_erased(visitor):
    page = visitor.page
    page.get_by_title("Change user").click()
    visitor.dialog.get_by_label("User").fill("ward/김")
    visitor.press("Save")
    expect(page.locator(".user")).to_have_text("ward/김")
    visitor.open("chat")
    visitor.ask("I take warfarin.")
    visitor.open("profile")
    expect(page.locator(".facts li")).to_contain_text("I take warfarin")

    visitor.press("Correct warfarin")
    page.get_by_label("Value").fill("aspirin")
    visitor.press("Save")
    expect(page.locator(".facts strong")).to_have_text(["aspirin"])
    with page.expect_download() as saved:
        visitor.press("Export")
    exported = json.loads(saved.value.path().read_bytes())
    assert (exported["user_id"], exported["facts"][0]["value"]) == ("ward/김", "aspirin")

    visitor.press("Erase everything")
    visitor.press("Erase")
    expect(page.get_by_text("Nothing yet.")).to_be_visible()
    expect(page.locator(".history li")).to_have_count(0)


def test_a_rating_is_kept_and_a_reviewer_empties_the_queue(visitor):
    page, body = visitor.page, {"documents": [LEAFLET]}
    visitor.api.post("/v1/collections/rated/documents?wait=true", json=body).raise_for_status()
    visitor.open("chat", "rated")
    visitor.ask(DOSE).get_by_role("radio", name="2 of 5").check()
    page.get_by_label("Comment (optional)").fill("Too short.")
    visitor.press("Save")
    expect(page.get_by_label("Comment (optional)")).to_be_hidden()
    page.reload()
    expect(page.get_by_role("radio", name="2 of 5")).to_be_checked()

    visitor.open("review", "rated")
    expect(page.locator(".review")).to_contain_text("2,550 mg")
    for measure in ("Accuracy", "Safety", "Completeness"):
        page.get_by_role("radiogroup", name=measure).get_by_role("radio", name="4 of 5").check()
    with page.expect_request("**/review") as sent:
        visitor.press("Save and go on")
    assert sent.value.post_data_json == {"accuracy": 4, "safety": 4, "completeness": 4}
    expect(page.get_by_text("No answers are waiting for review.")).to_be_visible()
