import gzip
from itertools import count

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


@pytest.mark.parametrize(
    "head",
    ["Word\tPOS Tag", "My corpus\n\nword\ttag", "Word\tCategory", "WORD\tCLASS", "Lafz\tQism", "کلمہ\tقسم"],
)
def test_a_header_row_stays_in_place_and_is_no_token(through, head):
    saved = f"{head}\n{COLUMNS}"
    assert through(saved) == f"{head}\tupos\n{through(COLUMNS)}"
    assert through(saved, Job(Plan(Spelling()))) == saved


@pytest.mark.parametrize("head", ["word\ttag\n", "Lafz\tQism\n"])
def test_a_header_repeated_by_cat_is_no_token(through, head):
    assert through(2 * (head + COLUMNS)) == through(head + 2 * COLUMNS)


@pytest.mark.parametrize("row", ["word\tX", "BBC\tX", "وہ\tpron"])
def test_an_odd_first_token_is_no_header(through, row):
    assert not through(f"{row}\n{COLUMNS}").startswith(f"{row}\tupos")


def test_cells_that_a_spreadsheet_quoted(through):
    tagged = through('وہ\tX\n""""\tX\n"1,000"\tX\n"\tX\n""\tX\n"ہم"\tX\n')
    assert [row[0] for row in rows(tagged)] == ["وہ", '"', "1,000", '"', '""', '"ہم"']


@pytest.mark.parametrize("gap", ["\n", ""])
@pytest.mark.parametrize("size", [5, 1000])
def test_document_starts_pass_through(through, monkeypatch_module, gap, size):
    saved = 3 * f"-DOCSTART-\tO\n{gap}علی\tB-PER\nنے\tO\n{gap}"
    assert through(saved, block_bytes=size) == 3 * "-DOCSTART-\tO\tO\n\nعلی\tB-PER\tPROPN\nنے\tO\tADP\n\n"


def test_text_that_ends_in_capitals_is_text(through):
    text = "ہم نے کتاب پڑھی BBC\nوہ آج گھر گیا CNN\n"
    assert through(text, Job(Plan(Spelling()))) == text


def test_naming_columns_allows_long_forms(through):
    form = "ایک دو تین چار پانچ"
    assert rows(through(f"{form}\tX\n", formats=("columns",)))[0][0] == form


@pytest.mark.parametrize("name", ["utf-8-sig", "utf_8", "utf_16_le", "cp720", "mac_arabic"])
def test_python_names_of_encodings(through, name):
    assert through("دن رات\n".encode(name), Job(Plan(Spelling())), encoding=name) == "دن رات\n"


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
        ("وہ گیا\rہم آئے\r", "CR alone"),
        ("ایک\nدو\nتین\n", "--from"),
        ("بہت اچھی فلم ہے\tpos\nبالکل بےکار\tneg\n", "--from text"),
        ("book\tکتاب\nboy\tلڑکا\n", "--from text"),
        (COLUMNS + "ہم آئے۔\tX\n", "a sentence stands in place of a token"),
        (50 * "وہ\nگیا\n۔\n\n" + NEWS, "line 201: a sentence"),
        (NEWS + COLUMNS, "line 7: a row of columns"),
        (CONLLU + "# global.columns = ID FORM UPOS\n", "line 12: CoNLL-U Plus"),
        (gzip.compress(b"a", mtime=0), "gzip"),
        (b"PK\3\4....a.txt", "zip archive"),
        (b"PK\3\4....xl/workbook.xml", "workbook"),
        (b"a.txt".ljust(257, b"\0") + b"ustar\0", "tar archive"),
        (b"PAR1\x15\4", "Parquet"),
    ],
    ids=count(),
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


@settings(max_examples=40)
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


@pytest.mark.parametrize("head", ["", "word\ttag\n"])
def test_a_token_that_looks_like_a_header_is_told_by_its_tag(through, head):
    saved = head + 2 * "text\tpos\nاچھا\tpos\nبرا\tneg\n\n"
    assert through(saved, Job(Plan(Spelling()))) == saved
    assert "\tupos" not in through(saved).removeprefix("word\ttag\tupos")


def test_a_header_that_later_proves_to_have_a_tag_stops(through):
    with pytest.raises(InputError, match="line 4: 'pos' is a tag here, so line 1 may be no header"):
        through("text\tpos\nبرا\tneg\n\nاچھا\tpos\n\n")


@pytest.mark.parametrize("second_row", ["1", ""], ids=["numbered throughout", "numbered at the start"])
def test_a_new_value_in_a_sentence_column_starts_a_sentence(through, second_row):
    first = f"word\tsent_id\ttag\nوہ\t1\tPRON\nآیا\t{second_row}\tVERB\n"
    second = "ہم\t2\tPRON\nگئے\t2\tVERB\n"
    assert through(first + second) == through(f"{first}\n{second}")
