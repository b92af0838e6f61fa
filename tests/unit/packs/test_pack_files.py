"""Packs as users write them."""

import re
from pathlib import Path

import pytest

from corrag.errors import InvalidInput
from corrag.packs import load_pack, pack_names
from corrag.packs.profile import apply, fact_from
from corrag_memory.extraction import extract
from corrag_memory.relevance import relevant

ROOT = Path(__file__).parents[3]
GARAGE = (ROOT / "docs/packs.md").read_text().split("```toml\n")[1].split("```")[0]


def written(folder, text, encoding="utf-8"):
    (folder / "garage.toml").write_bytes(text.encode(encoding))
    return load_pack("garage", folder)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_the_documented_pack_works(tmp_path, encoding, newline):
    pack = written(tmp_path, GARAGE.replace("\n", newline), encoding)

    def said(text):
        return [(one.fact.concept, one.holds, one.fact.about) for one in extract(pack, text)]

    assert said("I drive a 2019 Ioniq.") == said("아이오닉 타고 있어요") == [("ioniq", True, None)]
    assert said("I sold my Sonata") == said("쏘나타는 팔았어요") == [("sonata", False, None)]
    assert said("My wife drives a Sonata") == [("sonata", True, "wife")]
    assert said("What if I drive a Sonata?") == said("I take warfarin.") == []
    facts = apply(pack, [], extract(pack, "I drive a 2019 Ioniq."))
    assert facts[0].value == "Ioniq 2019" and "electric car" in pack.names(facts[0])
    assert relevant(pack, facts, "How often is a service due?") == facts
    assert relevant(pack, facts, "When do you open?") == []
    assert pack.route_of_question("Which oil?") == "service"
    assert pack.urgent("My brakes failed") and not pack.urgent("When are brakes checked?")
    assert pack_names(tmp_path) == ["garage", "general", "medical"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[slots.car", "TOML"),
        ("[slots.car]\nform = []", "slots.car.form"),
        ("[slots.car]\nforms = ['drive']", "slots.car.forms.0"),
        ("[slots.car]\nforms = ['{verbs} {}']", "{verbs}"),
        ("[slots.car]\ndetails = ['(']", "slots.car.details.0"),
        ("[slots.car]\npatterns = ['x']", "slots.car.patterns.0"),
        ("[slots.car]\nranges = [{unit = '(', names = []}]", "slots.car.ranges.0.unit"),
        ("[slots.car]\nlasting = ['van']", "slots.car.lasting"),
        ("[vocabulary]\ncar = 'van'", "no slot 'car'"),
        ("[slots.car]\n[vocabulary]\ncar = 'van < lorry'", "'lorry'"),
        ('[slots.car]\n[vocabulary]\ncar = "van, bus\\ncoach, bus"', "'bus'"),
        ("[[notices]]\nsigns = ['fire']", "notices.0.text"),
    ],
)
def test_a_broken_pack_names_its_file_and_field(tmp_path, text, named):
    with pytest.raises(InvalidInput, match=rf"garage\.toml.*{re.escape(named)}"):
        written(tmp_path, text)


def test_another_encoding_or_name_is_explained(tmp_path):
    with pytest.raises(InvalidInput, match="UTF-8"):
        written(tmp_path, GARAGE, "cp949")
    with pytest.raises(InvalidInput, match="general, medical"):
        load_pack("../medical", tmp_path)


def test_a_pack_is_read_again_only_when_it_changes(tmp_path):
    first = written(tmp_path, GARAGE)
    assert load_pack("garage", tmp_path) is first
    assert written(tmp_path, GARAGE.replace("Sonata", "Grandeur")).digest != first.digest


def test_the_general_pack_keeps_nothing(tmp_path):
    pack = load_pack("general", tmp_path)
    assert extract(pack, "I am 65, have diabetes and take warfarin.") == []
    assert pack.urgent("I have chest pain") == []
    with pytest.raises(InvalidInput, match="no slot"):
        fact_from(pack, "medication", "warfarin")


def test_the_medical_pack_is_broad_and_the_code_knows_none_of_it(tmp_path):
    pack = load_pack("medical", tmp_path)
    slots = [concept.slot for concept in pack.vocabulary.concepts.values()]
    assert slots.count("medication") > 400
    assert slots.count("condition") + slots.count("symptom") > 300
    for folder in ("shared/corrag/packs", "services/corrag_memory/extraction"):
        for file in (ROOT / folder).glob("*.py"):
            named = {m.concept for m in pack.mentions(file.read_text()) if m.slot in CLINICAL}
            assert not named, file


CLINICAL = ("medication", "condition", "symptom", "pregnancy", "lab")
