"""How access groups are written, and what they do to editions."""

import unicodedata
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.editions import Edition, out_of_force
from corrag.groups import audience_of, group_names, may_read, stated_groups


@pytest.mark.parametrize(
    "name",
    [
        *"access_groups accessGroups ACCESS-GROUP groups Group allowed_groups acl 접근그룹".split(),
        " Access Groups ",
        "접근 권한 그룹",
        unicodedata.normalize("NFD", "열람 그룹"),
    ],
)
def test_the_name_may_be_spelt_in_any_usual_way(name):
    assert stated_groups({name: "hr"}) == ["hr"]


@pytest.mark.parametrize(
    "value", [["HR", "legal  team"], "legal team, hr", " hr;Legal Team;", "ＨＲ，legal team|hr"]
)
def test_so_may_the_groups(value):
    assert stated_groups({"groups": value}) == ["hr", "legal team"]


def test_only_a_stated_group_restricts():
    assert stated_groups({"age_group": "adult", "subgroups": "a"}) is None
    assert stated_groups({"groups": ""}) == stated_groups({"groups": []}) == []
    assert stated_groups({"groups": 7, "Groups": []}) == ["7"]


names = st.lists(st.text("aAb%_ ,\n가", max_size=3), max_size=3)


@settings(derandomize=True, deadline=None, database=None)
@given(names, names)
def test_a_restricted_document_needs_one_group_in_common(of_document, of_key):
    needed, held = group_names(of_document), group_names(of_key)
    readable = may_read(held, audience_of({"groups": of_document}))
    assert readable == (not needed or bool(set(needed) & set(held)))


@pytest.mark.parametrize(("writer", "hidden"), [(None, {1}), (["hr"], {1}), (["sales"], set())])
def test_a_document_supersedes_only_what_its_writer_may_read(writer, hidden):
    old = Edition(1, "old", None, [], audience_of({"groups": "hr"}))
    assert out_of_force([old, Edition(2, "new", None, ["old"], "", writer)], date.today()) == hidden
