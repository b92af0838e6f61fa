from playwright.sync_api import expect

from support.gateway import Api, gateway
from support.page import address
from support.stack import KEY


def stored(page):
    return page.evaluate("JSON.parse(localStorage['corrag.session'])")


def test_an_address_signs_in_once_and_leaves_no_secret_behind(visit, stack):
    once, visitor = address(Api(stack.url)), visit()
    page = visitor.page
    page.goto(once)
    expect(page.locator(".account")).to_contain_text("admin")
    key = stored(page)["key"]
    assert key != KEY
    entries = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
    assert not [one for one in entries if "code=" in one["url"]]
    assert not [one for one in (key, KEY, once[7:]) if one in stack.log("gateway")]

    other = visit().page
    other.goto(once)
    expect(other.get_by_role("alert").first).to_contain_text("expired or was used already")

    page.reload()
    tab = page.context.new_page()
    tab.goto("/")
    expect(tab.locator(".account")).to_be_visible()
    visitor.press("Sign out")
    expect(tab.get_by_label("API key")).to_be_visible()
    assert Api(stack.url, key).get("/v1/me").status_code == 401


def test_the_form_refuses_a_wrong_key_and_never_stores_the_first(visit, stack):
    visitor = visit()
    visitor.page.goto("/")
    visitor.type_key("wrong")
    expect(visitor.page.get_by_text("This key is not in force.")).to_be_visible()
    visitor.type_key(KEY)
    expect(visitor.page.locator(".frame")).to_be_visible()
    session = stored(visitor.page)
    assert session["key"] != KEY

    Api(stack.url).delete(f"/v1/keys/{session['id']}").raise_for_status()
    visitor.page.reload()
    expect(visitor.page.get_by_text("no longer in force")).to_be_visible()


def test_what_a_key_may_not_do_is_hidden(visit, admin):
    visitor = visit()
    page = visitor.page
    page.goto("/")
    visitor.type_key(admin.make().key)
    expect(page.locator(".sections a")).to_have_text(["New conversation", "Documents"])
    visitor.open("documents")
    expect(page.locator(".documents li")).to_have_count(2)
    for name in ("Choose files", "New collection", "Delete", "Pack"):
        expect(page.get_by_role("button", name=name)).to_have_count(0)


def test_a_code_works_at_another_gateway_and_gives_no_more_than_its_maker_has(stack, admin):
    def redeem(api, code):
        return api.post("/sign-in", headers={"Sign-In-Code": code[7:]})

    maker = admin.make(role="admin", collections=["main"], groups=["hr"], rate=500)
    code, late = address(maker), address(maker)
    with gateway(data_dir=stack.data_dir, redis_url=stack.redis_url) as second:
        key = redeem(second, code).json()["key"]
    unnamed = {"id": "", "name": ""}
    assert (
        Api(stack.url, key).get("/v1/me").json() | unnamed == maker.get("/v1/me").json() | unnamed
    )
    assert redeem(admin, code).status_code == 401
    with stack.redis() as redis:
        assert all(0 < redis.ttl(one) <= 600 for one in redis.keys("corrag:sign-in:*"))
    admin.delete(f"/v1/keys/{maker.id}").raise_for_status()
    assert redeem(admin, late).status_code == 401
