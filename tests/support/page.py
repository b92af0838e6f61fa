"""The web page, as someone in a browser uses it."""

from playwright.sync_api import expect

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
DOSE = "What is the maximum daily dose of metformin for adults?"
LEAFLET = {
    "id": "leaflets/metformin.md",
    "text": "# Metformin\n\n## Dosage for adults\n\nThe usual starting dose is 500 mg twice a day. "
    "The maximum dose is 2,550 mg a day.\n\n## Storage\n\nStore the tablets below 25 °C.",
}
MARKET = {
    "id": "tea.html",
    "text": "<h1>Bottled tea</h1><table><caption>Market share by brand</caption><thead>"
    '<tr><th rowspan="2">Brand</th><th colspan="2">Share (%)</th></tr>'
    "<tr><th>2024</th><th>2025</th></tr></thead>"
    "<tr><td>Leafline</td><td>31.0</td><td>29.4</td></tr>"
    "<tr><td>Morrow</td><td>22.5</td><td>25.1</td></tr></table>",
}


def address(api):
    return f"/#code={api.post('/v1/sign-in-codes').raise_for_status().json()['code']}"


class Visitor:
    def __init__(self, context):
        self.faults = []
        context.on("weberror", lambda event: self.faults.append(event.error))
        context.on("console", self._heard)
        self.page = context.new_page()
        self.box = self.page.locator("textarea.question")
        self.panel = self.page.locator("dialog.panel")
        self.dialog = self.page.locator("dialog.ask")

    def _heard(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def sign_in(self, api):
        self.api = api
        self.page.goto(address(api))
        expect(self.page.locator(".frame")).to_be_visible()
        return self

    def type_key(self, key):
        self.page.get_by_label("API key").fill(key)
        self.press("Sign in")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def open(self, view, collection="main"):
        self.page.goto(f"/#/{collection}/{view}")
        self.page.wait_for_selector(
            f'[aria-current][href="#/{collection}/{view}"]', state="attached"
        )

    def send(self, question):
        """Its turn, which may still be under way."""
        turns = self.page.locator(".turn")
        turn = turns.nth(turns.count())
        self.box.fill(question)
        self.box.press("Enter")
        turn.wait_for()
        return turn

    def ask(self, question):
        turn = self.send(question)
        turn.locator(".answer").wait_for()
        return turn
