import re
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import DATA, NEWS, run
from urdutools import InputError, Tagger
from urdutools.models.attributes import Words, WordTable
from urdutools.models.file import BUNDLED, VERSION, from_bytes, load_model, to_bytes
from urdutools.training.settings import Settings
from urdutools.training.train import train


def test_a_model_is_saved_and_loaded_whole(toy_model):
    assert to_bytes(load_model(toy_model)) == toy_model.read_bytes()


@given(st.data())
def test_any_damage_is_noticed(toy_model, data):
    content = bytearray(toy_model.read_bytes())
    at = data.draw(st.integers(0, 40) | st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        del content[at:]
    else:
        content[at] ^= data.draw(st.integers(1, 255))
    with pytest.raises(InputError):
        from_bytes(bytes(content))


def test_a_newer_format_is_named(toy_model):
    content = toy_model.read_bytes()
    with pytest.raises(InputError, match="newer"):
        from_bytes(content[:16] + struct.pack("<I", VERSION + 1) + content[20:])


def test_a_foreign_file_is_named():
    with pytest.raises(InputError, match="not an urdutools model"):
        Tagger(__file__)


def test_bundled_data_fits_its_budget():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) <= 40_000_000


RELEASED = DATA / "format-1"


@pytest.mark.parametrize("model", sorted(DATA.glob("format-*/*.model")), ids=lambda path: "/".join(path.parts[-2:]))
def test_released_taggers_give_what_they_gave(model):
    tagged = run("tag", "-m", model, RELEASED / "input.tsv")
    assert re.sub(r"(?m)^[^\t\n]*\t", "", tagged) == model.with_suffix(".out").read_text("utf-8")


def test_released_segmenters_and_classes_still_work(toy):
    spaced = run("segment", "-m", RELEASED / "segment", "--from-scratch", stdin=NEWS.replace(" ", ""))
    assert spaced == (RELEASED / "segment.out").read_text("utf-8")
    model = train(toy, Settings.of(classes=str(RELEASED / "classes")))
    assert WordTable(model.arrays).lookup(Words(["نے"], "urdu"), ["class64"])["class64"].all()
