import csv
import json
import resource

import openpyxl
import pytest

from tests.helpers import CORPORA, DATA, needs_corpora, rows, run, run_here

TRICKY = "=1+1\tSYM\n@name\tPROPN\n#N/A\tX\n\"\tPUNCT\n\n-5\tNUM\n007\tNUM\n'=\tSYM\nگھر\tNOUN\n\n"
CLEAN = "وہ\tPRP\n25\tCD\n۔\tPU\n‘\tPU\n\nگھر\tNN\n2.5\tCD\n\n"


def workbook(path, *sheets):
    book = openpyxl.Workbook(write_only=True)
    for number, content in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        for row in content:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("format", ["conllu", "slash", "jsonl", "csv", "xlsx"])
def test_every_format_gives_the_corpus_back(tmp_path, format):
    run_here("convert", "--to", format, "-o", tmp_path / "out", stdin=TRICKY)
    assert run_here("convert", "--from", format, "--to", "columns", tmp_path / "out") == TRICKY


def test_written_cells_are_never_formulas(tmp_path):
    for name in ("a.xlsx", "a.csv"):
        run_here("convert", "-o", tmp_path / name, stdin=TRICKY)
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as stream:
        assert not [cell for row in csv.reader(stream) for cell in row if cell.startswith(tuple("=+-@"))]


def test_a_workbook_with_a_title_numbers_and_no_breaks(tmp_path):
    tokens = [("وہ", "PRP"), (25, "CD"), ("۔", "PU"), ("‘", "PU"), (" گھر", "NN "), (2.5, "CD")]
    content = [["My corpus"], [], ["POS Tag", "Gloss", "Word"], *([tag, "x", form] for form, tag in tokens)]
    path = workbook(tmp_path / "a.xlsx", [], content)
    assert run_here("convert", "--columns", "word,pos tag", path) == CLEAN
    assert run_here("convert", path) == CLEAN.replace("\t", "\tx\t")
    assert "no row with the names" in run_here("convert", "--columns", "word,lemma", path, status=2)
    path = workbook(tmp_path / "b.xlsx", content, content)
    assert "--sheet" in run_here("convert", path, status=1)
    assert run_here("convert", "--sheet", "S1", "--columns", "3,1", path) == CLEAN


def test_csv_with_semicolons_and_a_sentence_column():
    text = 'Sentence #;Word;Tag\r\n1;وہ;PRP\r\n;گھر;NN\r\n2;";";PU\r\n'.encode("utf-16")
    assert run_here("convert", "--from", "csv", stdin=text) == "وہ\tPRP\nگھر\tNN\n\n;\tPU\n\n"
    assert "line 2: broken CSV" in run_here("convert", "--from", "csv", stdin='a,X\n",PU\nb,X\n', status=1)
    assert "may be a header" in run_here("convert", "--from", "csv", stdin="Urdu,Class\nوہ,PRP\n", status=1)


def test_tagsets_are_mapped():
    assert [row[1] for row in rows(run_here("convert", "--map", "cle", stdin=CLEAN))][:3] == ["PRON", "NUM", "PUNCT"]
    treebank = run_here("convert", "--to", "conllu", stdin=CLEAN)
    assert rows(treebank)[0][3:5] == ["_", "PRP"]
    assert run_here("convert", "--map", "cle", stdin=treebank) == run_here(
        "convert", "--map", "cle", "--to", "conllu", stdin=CLEAN
    )
    assert "line 1: the tag 'PRP'" in run_here("convert", "--map", "untpos", stdin=CLEAN, status=1)
    assert len(rows(run_here("models", "--tagset", "untpos"))) == 33


def test_conllu_columns_by_name():
    tagged = run_here("tag", "-m", "upos", "-m", "cle", DATA / "news.txt")
    found = run_here("convert", "--to", "columns", "--columns", "form,xpos", stdin=tagged)
    assert rows(found) == [[row[1], row[4]] for row in rows(tagged)]
    first = json.loads(run_here("convert", "--to", "jsonl", stdin=tagged).split("\n")[0])
    assert list(first["sentences"][0]) == ["tokens", "upos", "xpos"]


@needs_corpora
def test_the_sajjad_corpus_goes_in_as_it_is():
    output = run_here("convert", "--map", "sajjad", CORPORA / "sajjad/test.txt")
    assert len(rows(output)) == 86_676
    assert output.count("\n\n") > 3000


@pytest.mark.parametrize(
    ("row", "top", "cause"),
    [
        ("{},{}", "", "looks like CSV"),
        ('"{}"\t"{}"', "", "looks like CSV"),
        ("{1}\t{0}", "", "not in the first column"),
        ("1\t{}\t{}", "", "not in the first column"),
        ("{}\t{}", "My corpus\t\n\n", "line 1: looks like a title"),
    ],
)
def test_tables_that_would_be_misread_are_refused(row, top, cause):
    text = top + "".join(row.format(*cells) + "\n" for cells in rows((DATA / "test.tsv").read_text("utf-8")))
    assert cause in run_here("tag", stdin=text, status=1)


def test_a_full_disk_while_writing_a_workbook(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    env = {"PYTHONDONTWRITEBYTECODE": "1"}  # The limit would cut a compiled module short, and break later tests.
    error = run("convert", "-o", tmp_path / "a.xlsx", stdin=CLEAN * 500, status=1, env=env, preexec_fn=limit_files)
    assert "too large" in error


DOCUMENTS = "-DOCSTART-\tO\n\nعلی\tB-PER\n\nگیا\tO\n\n-DOCSTART-\tO\n\nوہ\tO\n\n"


def test_document_boundaries_are_kept():
    assert run_here("convert", "--from", "csv", stdin=run_here("convert", "--to", "csv", stdin=DOCUMENTS)) == DOCUMENTS
    sentences = run_here("convert", "--to", "conllu", stdin=DOCUMENTS).split("\n\n")[:-1]
    assert [sentence.startswith("# newdoc\n") for sentence in sentences] == [True, False, True]


def test_columns_without_names_find_their_fields():
    conllu = run_here("convert", "--to", "conllu", stdin="وہ\tPRON\tوہ\t2\tnsubj\nگیا\tVERB\tجا\t0\troot\n")
    assert rows(conllu)[1] == ["2", "گیا", "_", "VERB", "_", "_", "0", "root", "_", "Column3=جا"]


def test_a_conversion_in_place_loses_no_field(tmp_path):
    path = tmp_path / "corpus"
    saved = "1\tگیا\tجا\tVERB" + 6 * "\t_" + "\n\n"
    path.write_text(saved, "utf-8")
    assert "lemma" in run_here("convert", "-q", "--to", "columns", path, "-o", path, status=2)
    assert path.read_text("utf-8") == saved
