"""Tables that were joined, typed or saved carelessly are read as they were meant, or refused."""

from pathlib import Path

import pytest

from tests.helpers import run_here
from urdutools.bootstrap.corrections import read_corrections

FIRST = "word\tlemma\tpos\nبچے\tبچہ\tNN\n\n"
REORDERED = "word\tpos\tlemma\nگیا\tVBF\tجانا\n\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_text(text, "utf-8")
    return name


@pytest.mark.parametrize("later", [REORDERED, "word\tlemma\tner\nعلی\tعلی\tB-PER\n\n"])
def test_columns_under_another_header_are_not_mixed(later):
    files = [saved("a.tsv", FIRST), saved("b.tsv", later)]
    assert "other columns" in run_here("normalize", *files, status=1)
    assert "columns differ" in run_here("split", *files, "--ratios", "1,1", "-o", "parts", status=1)
    assert "line 4: a header comes again" in run_here("convert", stdin=FIRST + later, status=1)


def test_headers_may_differ_in_their_wording():
    later = "Token\tLemma\tXPOS\nگیا\tجانا\tVBF\n\n"
    joined = FIRST + "گیا\tجانا\tVBF\n\n"
    assert run_here("normalize", saved("a.tsv", FIRST), saved("b.tsv", later)) == joined
    assert run_here("normalize", stdin=FIRST + later) == joined
    assert run_here("convert", "a.tsv", saved("b.tsv", REORDERED)) == joined


@pytest.mark.parametrize("header", ["word,tag", '\N{ZERO WIDTH NO-BREAK SPACE}"Word","Tag"'])
def test_a_header_repeated_in_csv_is_no_token(header):
    sheet = f"word,tag\nوہ,PRP\nword,FF\n{header}\nہم,PRP\n"
    assert run_here("convert", saved("a.csv", sheet)) == "وہ\tPRP\nword\tFF\n\nہم\tPRP\n\n"
    assert "line 6: a header comes again" in run_here("convert", saved("a.csv", sheet + "tag,word\n"), status=1)


@pytest.mark.parametrize("rows", ["1,000,CD\n", ",,PU\n", '",PU\nگیا,VBF\n",PU\n'])
def test_csv_whose_words_were_not_quoted_is_refused(rows):
    assert "line 3: " in run_here("convert", saved("a.csv", "word,tag\nوہ,PRP,\n" + rows), status=1)


def test_a_table_of_documents_is_not_converted_as_tokens():
    path = saved("a.csv", "id,text,label\n1,شاباش,good\n2,آج بارش ہوئی۔,bad\n")
    assert "line 3: a sentence stands in place of a token" in run_here("convert", path, "--to", "jsonl", status=1)
    assert run_here("convert", "--from", "csv", path).endswith("آج بارش ہوئی۔\t2\tbad\n\n")


def test_a_total_under_columns_is_not_learnt():
    flags = ("--learner", "hmm", "--classes", "none", "-o", "model")
    assert "line 4: looks like a total" in run_here("train", *flags, stdin=FIRST + "Total\t\t1\n", status=1)
    run_here("train", *flags, stdin="وہ\t7\nگیا\tVBF\nکل\t2\n")
    assert Path("model").exists()


@pytest.mark.parametrize("cell", ['"{}, قلم"', '"{}"', '"{} ""قلم"""', '"{}" قلم'])
def test_a_changed_cell_of_tsv_keeps_its_quotation_marks(cell):
    table = f"id\ttext\n1\t{cell}\n"
    typed = table.format("\N{ARABIC LETTER KAF}تاب")
    assert run_here("normalize", "--field", "text", saved("a.tsv", typed)) == table.format("کتاب")


def test_the_column_of_ids_may_be_in_capitals():
    assert run_here("tokenize", saved("a.csv", "ID,Text\nn1,وہ\n")).startswith("# newdoc id = n1\n# sent_id")


def test_records_are_not_replaced_by_their_bare_text():
    record = '{"id": 1, "text": "وہ آیا", "label": "x"}\n'
    path = saved("dump", record)
    assert "give another -o" in run_here("tokenize", path, "--to", "text", "-o", path, status=2)
    assert Path(path).read_text("utf-8") == record
    run_here("tokenize", path, "--to", "conllu", "-o", path)
    assert "# meta::label = x" in Path(path).read_text("utf-8")


def test_a_record_with_no_sentences_keeps_its_words():
    path = saved("a.jsonl", '{"text": "وہ آیا", "sentences": []}\n')
    assert "# text = وہ آیا\n" in run_here("convert", path, "--to", "conllu")


def test_an_item_of_misc_with_no_key_is_kept():
    path = saved("a.conllu", "1\tوہ\t_\tPRON\t_\t_\t_\t_\t_\tchecked|Gloss=he\n\n")
    assert '"Gloss":["he"],"Unnamed":["checked"]' in run_here("convert", path, "--to", "jsonl")


@pytest.mark.parametrize("column", [0, 1])
def test_a_column_of_tags_comes_after_the_words(column):
    assert "has its words in 1" in run_here("train", "--column", column, "-o", "model", stdin=FIRST, status=2)


@pytest.mark.parametrize("command", ["tag -m upos --to slash", "normalize --to text", "segment --to text"])
def test_tags_are_not_lost_in_place(command):
    assert "give another -o" in run_here(*command.split(), saved("a.tsv", FIRST), "-o", "a.tsv", status=2)
    assert Path("a.tsv").read_text("utf-8") == FIRST


@pytest.mark.parametrize(("given", "ending"), [("a.tsv", "conllu"), ("a.txt", "jsonl")])
def test_the_ending_of_the_output_chooses_its_format(given, ending):
    saved(given, FIRST if given == "a.tsv" else "بچے گھر آئے۔\n")
    run_here("tag", "-m", "upos", given, "-o", f"out.{ending}")
    assert Path(f"out.{ending}").read_text("utf-8") == run_here("tag", "-m", "upos", "--to", ending, given)


@pytest.mark.parametrize("command", ["tag", "normalize", "clean"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("text,label\nآج بارش ہوئی اور وہ گھر گیا,1\nہم نے کل میچ جیتا,0\n", "--from csv"),
        (";id;News Text\n0;7;آج بارش ہوئی اور وہ گھر گیا\n", "--from csv"),
        ('[\n  "آج بارش ہوئی۔",\n  "ہم جیتے۔"\n]\n', "a JSON array"),
        ("وہ_PRP گیا_VBF ۔_SM\nہم_PRP آئے_VBF ۔_SM\n", "word_TAG"),
    ],
)
def test_what_is_no_running_text_is_named_on_a_pipe(command, text, cause):
    assert cause in run_here(command, stdin=text, status=1)


@pytest.mark.parametrize("text", ["Lahore, Monday\nآج بارش ہوئی, وہ گھر گیا\n", '["غالب"] ایک شاعر تھے۔\n'])
def test_prose_may_open_as_data_does(text):
    assert run_here("normalize", stdin=text) == text


def test_a_comment_among_columns_is_no_token():
    sentences = "".join(f"# id\t{number}\nوہ\tPRP\nگیا\tVBF\n\n" for number in (1, 2))
    assert "a comment" in run_here("convert", saved("a.tsv", sentences), status=1)


def test_the_header_that_r_writes_is_no_token():
    assert run_here("convert", "--to", "slash", saved("a.tsv", "V1\tV2\nوہ\tPRP\nگیا\tVBF\n\n")) == "وہ/PRP گیا/VBF\n"


def test_a_carriage_return_in_a_workbook_is_no_word():
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["text"])
    book.active.append(["بارش ہوئی_x000D_\nوہ گیا"])
    book.save("a.xlsx")
    assert run_here("tokenize", "--to", "text", "a.xlsx").split() == ["بارش", "ہوئی", "وہ", "گیا"]


@pytest.mark.parametrize("command", ["segment", "tag -m upos --to slash"])
def test_a_word_list_may_have_counts(command):
    listed = saved("words.txt", "ہےاور\t12\n")
    text = "وہ خوش ہےاور گھر گیا۔\n"
    assert "ہےاور" not in run_here(*command.split(), stdin=text)
    assert "ہےاور" in run_here(*command.split(), "--words", listed, stdin=text)


def test_convert_does_not_replace_a_workbook():
    pytest.importorskip("openpyxl")
    run_here("convert", saved("a.tsv", FIRST), "-o", "a.xlsx")
    assert "other sheets" in run_here("convert", "a.xlsx", "-o", "a.xlsx", status=2)


def test_a_correction_typed_over_the_doubt_mark_is_a_fault():
    rows = saved("corrected.tsv", "وہ\tPRON\t?\nگھر\tPROPN\tNOUN\n")
    _, faults = read_corrections(rows, ["وہ", "گھر"], {"PRON", "PROPN", "NOUN"}, "utf-8")
    assert [fault.line for fault in faults] == [2]


def test_a_lexicon_with_a_column_of_lemmas_serves_any_models():
    lexicon = saved("lexicon.tsv", "word\ttag\tlemma\nPTI\tPROPN\tP.T.I.\n")
    assert "PTI\tP.T.I.\tPROPN" in run_here("tag", "--lexicon", lexicon, stdin="وہ PTI میں ہے۔")
    assert "PTI\t_\tPROPN" in run_here("tag", "-m", "upos", "--lexicon", lexicon, stdin="وہ PTI میں ہے۔")
