"""Whatever comes in, the only failure is an error of the package's own."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cli.test_dumps import RECORDS
from tests.formats.test_reading import COLUMNS, CONLLU
from tests.helpers import NEWS
from urdutools import UrduToolsError
from urdutools.corpus.corpus import read_corpus
from urdutools.formats.reader import Reader
from urdutools.formats.registry import FORMATS
from urdutools.models.file import from_bytes, load_model, to_bytes
from urdutools.models.tagger import BlockTagger
from urdutools.models.templates import parse_templates
from urdutools.pipeline import Job, Plan
from urdutools.script.spelling import Spelling
from urdutools.stages.segment.options import Segmenting
from urdutools.tokens import Tokens

JOBS = [
    Job(Plan(Spelling())),
    Job(Plan(segmenting=Segmenting(compounds=True, joiner="_"))),
    Job(Plan(Spelling(), tokenize=True, segmenting=Segmenting(), models=("upos", "ner"))),
    Job(Plan(tokenize=True, models=("upos",), to="conllu")),
]
BARE = "# text = ہےاور كتاب\n1\tہےاور" + "\t_" * 8 + "\n2\tكتاب" + "\t_" * 8 + "\n\n"
SEEDS = [COLUMNS[:300], CONLLU, BARE, RECORDS, NEWS[:200], "ایک/A دو/B\n", "<PERSON>علی</PERSON> آیا۔\n"]
BITS = [*(bytes([byte]) for byte in b'\t\n\r #-._1"{}\\/<>\0\xff'), b"", b"\n\n", b"\xef\xbb\xbf", "ك".encode()]


@st.composite
def mangled(draw):
    data = [character.encode() for character in draw(st.sampled_from(SEEDS))]
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.sampled_from([0, 1, 1, 7, 40]))] = [draw(st.sampled_from(BITS))]
    return b"".join(data)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "in"


@given(mangled(), st.sampled_from([FORMATS, *zip(FORMATS)]))
def test_readers(path, data, formats):
    path.write_bytes(data)
    for job in JOBS:
        with contextlib.suppress(UrduToolsError):
            for block in Reader(formats).blocks(str(path)):
                assert job(block).decode()[-1:] in ("", "\n")
    with contextlib.suppress(UrduToolsError):
        assert all(read_corpus([str(path)]).forms)


@given(st.lists(st.sampled_from([*"UB%x[],-019:/ #\n٣", "%x[0,0]", "%suffix2[-1,0]"])).map("".join))
def test_template_parser(text):
    with contextlib.suppress(UrduToolsError):
        assert all(template.text.startswith("U") for template in parse_templates(enumerate(text.split("\n"))))


JSON = st.recursive(st.none() | st.integers(-2, 99) | st.text(max_size=3), lambda inner: st.lists(inner, max_size=3))


@settings(max_examples=200)
@given(st.data())
def test_model_loader(toy_model, data):
    """These files have a true checksum, so only the loader's own checks stand in the way."""
    model = load_model(toy_model)
    if data.draw(st.booleans()):
        saved = model.header.to_json()
        saved[data.draw(st.sampled_from(sorted(saved)))] = data.draw(JSON)
        model.header.to_json = lambda: saved
    else:
        name = data.draw(st.sampled_from(sorted(model.arrays)))
        array = model.arrays.pop(name)
        changes = [array[:-1], array[::-1], array.ravel()[:0], array[None], np.full_like(array, 99), array.view("u1")]
        model.arrays[data.draw(st.sampled_from([name, name, "other"]))] = data.draw(st.sampled_from(changes))
    with contextlib.suppress(UrduToolsError):
        (tags,) = BlockTagger([from_bytes(to_bytes(model))])(Tokens.of([NEWS.split()]))
        assert len(tags.strings()) == len(NEWS.split())
