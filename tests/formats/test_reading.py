import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import DATA, NEWS, rebuilt_texts, rows, texts
from urdutools.errors import InputError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import FORMATS
from urdutools.pipeline import Job, Plan
from urdutools.script.spelling import Spelling

COLUMNS = (DATA / "test.tsv").read_text("utf-8")
CONLLU = (
    "# newdoc\n# sent_id = a\n# text = كتاب ـ آپكا۔\n"
    "1\tكتاب\tكتاب\tX\tY\tA=B\t0\troot\t_\tGloss=book\n"
    "2\tـ\t_\t_\t_\t_\t1\tdep\t_\t_\n"
    "3-4\tآپكا\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
    "3\tآپ\t_\t_\t_\t_\t1\tdep\t_\t_\n"
    "4\tكا\t_\t_\t_\t_\t1\tdep\t_\t_\n"
    "4.1\tہے\t_\t_\t_\t_\t_\t_\t1:dep\t_\n"
    "5\t۔\t_\t_\t_\t_\t1\tpunct\t_\t_\n\n"
)
TAG = Job(Plan(Spelling(), tokenize=True, models=("upos",)))


@pytest.fixture(scope="module")
def through(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "in"

    def apply(data, job=TAG, formats=FORMATS, **reading):
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return b"".join(map(job, Reader(formats, **reading).blocks(str(path)))).decode()

    return apply


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\N{ZERO WIDTH NO-BREAK SPACE}" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no last newline": lambda text: text.rstrip("\n"),
}
TYPED = {
    "blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n \n\t\n"),
    "spaces for tabs": lambda text: text.replace("\t", "  "),
    "one row with spaces": lambda text: text[::-1].replace("\t", " ", 1)[::-1],
    "spaces round tabs": lambda text: text.replace("\t", " \t "),
    "trailing blanks": lambda text: text.replace("_\n", "_ \t\n").replace("N\n", "N \t\n"),
}


@pytest.mark.parametrize("change", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("clean", [NEWS, COLUMNS, CONLLU], ids=["text", "columns", "conllu"])
def test_files_as_saved(through, clean, change):
    assert through(change(clean)) == through(clean)


@pytest.mark.parametrize("change", TYPED.values(), ids=TYPED)
@pytest.mark.parametrize("clean", [COLUMNS, CONLLU], ids=["columns", "conllu"])
def test_tables_as_typed(through, clean, change):
    assert through(change(clean)) == through(clean)


@pytest.mark.parametrize("head", ["Word\tPOS Tag\n", "My corpus\n\nword\ttag\n"])
def test_a_header_row_is_passed_over(through, head):
    assert through(head + COLUMNS) == through(COLUMNS)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Urdu POS\n" + COLUMNS, "line 1: .*title row"),
        (COLUMNS + "ایک\tدو\tتین\n", f"line {COLUMNS.count(chr(10)) + 1}: the row has 3 columns"),
        (CONLLU.replace("\t1\tpunct", ""), "line 10: the row has 8 of 10"),
        (CONLLU.replace("5\t۔", "x\t۔"), "line 10: 'x' is not a CoNLL-U word ID"),
        (NEWS.encode() + b"a\xff\n", "line 7: byte 0xFF"),
        (NEWS.encode("utf-16-le"), "NUL"),
        (NEWS.replace("\n", "\r"), "CR alone"),
        ("ایک\nدو\nتین\n", "--from"),
    ],
    ids=range(8),
)
def test_bad_input_is_named(through, data, message):
    with pytest.raises(InputError, match=message):
        through(data)


def test_forms_with_spaces_and_hashes_are_tokens(through):
    assert [row[0] for row in rows(through("#بارش\tX\nوزیر اعظم\tY\n"))] == ["#بارش", "وزیر اعظم"]


def test_a_legacy_encoding(through):
    assert through("كتاب".encode("cp1256"), Job(Plan(Spelling())), encoding="windows-1256") == "کتاب\n"


def test_tag_changes_only_its_own_column(through):
    before, after = rows(CONLLU), rows(through(CONLLU))
    assert [row[:3] + row[4:] for row in after] == [row[:3] + row[4:] for row in before]
    assert [row[3] for row in after] == ["NOUN", after[1][3], "_", "PRON", "ADP", "_", "PUNCT"]
    assert through(CONLLU).startswith("# newdoc\n# sent_id = a\n")


def test_tagging_twice_gives_misc_each_key_once(through):
    job = Job(Plan(tokenize=True, models=("upos",), confidence=True))
    once = through(CONLLU, job)
    assert rows(once)[0][9].startswith("Gloss=book|UposConfidence=")
    assert through(once, job) == once


def test_normalize_changes_forms_and_their_text_but_not_lemmas(through):
    expected = CONLLU.replace("ك", "ک").replace("کتاب\tکتاب", "کتاب\tكتاب")
    assert through(CONLLU, Job(Plan(Spelling()))) == expected


@settings(max_examples=60)
@given(texts, st.integers(1, 60), st.booleans())
def test_block_size_never_changes_the_output(through, monkeypatch_module, text, size, wrapped):
    job = Job(Plan(tokenize=True, wrapped=True)) if wrapped else TAG
    text = "ایک دو\n" + text
    whole = through(text, job, ("text",), wrapped=wrapped)
    assert through(text, job, ("text",), wrapped=wrapped, block_bytes=size) == whole
    assert all(said == spelt for said, spelt in rebuilt_texts(whole))
    assert through(whole, formats=("conllu",), block_bytes=size * 5) == through(whole, formats=("conllu",))


@pytest.fixture(scope="module")
def monkeypatch_module():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("urdutools.streams.reader._SNIFF_BYTES", 1)
        yield
