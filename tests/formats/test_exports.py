import csv
import gzip
import io
import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings

from tests.helpers import DATA, rows, run_here, texts
from urdutools.formats.cells import as_typed
from urdutools.formats.exports.collection import exporting
from urdutools.formats.reader import Reader
from urdutools.formats.registry import EXPORTS, format_named
from urdutools.pipeline import Job, Plan
from urdutools.streams.blocks import Block, Layout

MARKUP = '"><script>alert(1)</script>&amp;'
RECORDS = [
    {"id": "a", "topic": "سیاست", "text": "عمران خان نے لاہور میں تقریر کی۔ وہ خوش تھے۔"},
    {"id": "empty", "text": ""},
    {"text": "a < b & c = - NA", "News Source": MARKUP, "عنوان": "=1+1", "form": "x;\n=y"},
]
DUMP = "".join(json.dumps(record) + "\n" for record in RECORDS)


def row(number, form, upos="_", misc="_"):
    return f"{number}\t{form}\t_\t{upos}\t_\t_\t_\t_\t_\t{misc}\n"


def exported(to, blocks, **plan):
    job = Job(Plan(tokenize=True, to=to, **plan))
    stream = io.BytesIO()
    with exporting(format_named(to), stream) as excerpts:
        excerpts.writelines(map(job, blocks))
    return stream.getvalue()


def of_dump(to, dump=DUMP, **plan):
    """Each record is a block, so that no block has all the columns."""
    lines = enumerate(dump.encode().splitlines(keepends=True), 1)
    return exported(to, [Block(line, Layout("jsonl"), "dump", number) for number, line in lines], **plan)


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.elements = []
        self.words = []
        self.text = ""
        self.open = None
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.open = tag

    def handle_endtag(self, tag):
        self.open = None

    def handle_data(self, data):
        self.text += data
        if self.open == "b":
            self.words.append(data)


def test_vrt_has_texts_sentences_and_entities():
    corpus = ElementTree.fromstring(of_dump("vrt", models=("upos", "morph", "ner")))
    assert corpus.attrib == {"columns": "word upos lemma feats", "news_source": "News Source", "field3": "عنوان"}
    first, second = corpus
    assert first.attrib == {"id": "a", "topic": "سیاست", "news_source": "", "field3": "", "form": ""}
    assert second.attrib == {"id": "3", "topic": "", "news_source": MARKUP, "field3": "=1+1", "form": "x; =y"}
    assert [sentence.get("id") for sentence in first] == ["1-1", "1-2"]
    person = first.find("s/ne")
    assert person.get("type") == "PERSON"
    assert [line.split("\t")[:2] for line in person.text.strip().split("\n")] == [["عمران", "PROPN"], ["خان", "PROPN"]]


def test_cwb_vrt_reads_the_same_corpus(tmp_path):
    (tmp_path / "dump.jsonl").write_text(DUMP)
    run_here("tag", "-m", "ner", "dump.jsonl", "-o", "dump.vrt.gz", cwd=tmp_path)
    command = [Path(sys.executable).with_name("cwb-vrt"), "meta", "dump.vrt.gz", "-o", "meta.tsv.gz", "-c", "-s", "s"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with gzip.open(tmp_path / "meta.tsv.gz", "rt", encoding="utf-8") as stream:
        found = [
            (each["id"], each["topic"], each["nr_tokens"], each["nr_s"])
            for each in csv.DictReader(stream, delimiter="\t")
        ]
    assert found == [("a", "سیاست", "12", "2"), ("3", "", "8", "1")]


@settings(max_examples=10)
@given(texts)
def test_any_text_stays_text(text):
    dump = json.dumps({"id": text, f"k{text}": f"{text}\ud800", "text": f"w {text}"}) + "\n"
    forms = [as_typed(each["form"]) for each in csv_rows(of_dump("csv", dump))]
    assert "".join("".join(forms).split()) == "".join(f"w{text}".split())
    vertical = of_dump("vrt", dump)
    assert {element.tag for element in ElementTree.fromstring(vertical).iter()} == {"corpus", "text", "s"}
    assert sum(not line.startswith("<") for line in vertical.decode().splitlines()) == len(forms)
    assert len(Page(of_dump("html", dump)).words) == len(forms)


def test_the_three_tables_hold_the_same():
    plan = {"models": ("upos",), "confidence": True}
    table = pyarrow.parquet.read_table(io.BytesIO(of_dump("parquet", **plan)))
    names = ["doc_id", "sent_id", "token_id", "form", "upos", "UposConfidence", "topic", "News Source", "عنوان"]
    assert table.column_names == [*names, "doc_form"]
    assert list(map(str, table.schema.types[1:6])) == ["string", "int32", "string", "string", "double"]
    tokens = [list(each.values()) for each in table.to_pylist()]
    assert tokens[8][:5] + tokens[8][6:] == ["a", "1-2", 1, "وہ", "PRON", "سیاست", None, None, None]
    assert tokens[-1][3:4] + tokens[-1][6:] == ["NA", None, MARKUP, "=1+1", "x;\n=y"]

    sheet = openpyxl.load_workbook(io.BytesIO(of_dump("xlsx", **plan))).active
    assert list(map(list, sheet.values)) == [table.column_names, *tokens]
    assert "f" not in {cell.data_type for cells in sheet for cell in cells}

    written = [list(each.values()) for each in csv_rows(of_dump("csv", **plan))]
    assert not any(cell.startswith(("=", "-")) for cells in written for cell in cells)
    assert [list(map(as_typed, cells)) for cells in written] == [
        ["" if value is None else str(value) for value in values] for values in tokens
    ]


def test_a_table_has_the_values_and_ids_of_conllu():
    conllu = run_here("tag", DATA / "news.txt")
    table = csv_rows(run_here("tag", "--to", "csv", DATA / "news.txt").encode())
    fields = ("token_id", "form", "lemma", "upos", "xpos", "feats")
    assert [[each[name] or "_" for name in fields] for each in table] == [cells[:6] for cells in rows(conllu)]
    ids = [line.removeprefix("# sent_id = ") for line in conllu.splitlines() if line.startswith("# sent_id")]
    assert [each["sent_id"] for each in table if each["token_id"] == "1"] == ids


@pytest.mark.parametrize("to", ["vrt", "csv", "html"])
def test_documents_go_on_over_blocks(to, tmp_path):
    path = tmp_path / "in.conllu"
    comments = "# newdoc id = d<1\n# meta::topic = t\n# sent_id = s&1\n"
    sentences = [row(1, "a"), comments + row(1, "b", "X"), row(1, "c", misc="NER=B-P"), "# newdoc\n" + row(1, "d")]
    path.write_text("\n".join([*sentences, ""]))
    whole = list(Reader().blocks(str(path)))
    cut = [part for block in whole for part in block.cut(1)]
    assert len(cut) == len(sentences)
    assert exported(to, cut) == exported(to, whole)
    table = [list(each.values()) for each in csv_rows(exported("csv", cut))]
    assert table == [
        [str(path), "1-1", "1", "a", "", "O", ""],
        ["d<1", "s&1", "1", "b", "X", "O", "t"],
        ["d<1", "8-1", "1", "c", "", "B-P", "t"],
        ["11", "11-1", "1", "d", "", "O", ""],
    ]


def test_the_columns_of_the_input_stay_beside_a_models(tmp_path):
    path = tmp_path / "in.tsv"
    path.write_text("word\tupos\nگھر\tVERB\n\n")
    (token,) = csv_rows(exported("csv", Reader().blocks(str(path)), models=("upos",)))
    assert (token["Column2"], token["upos"]) == ("VERB", "NOUN")


def test_the_page_needs_nothing_else_and_shows_markup_as_text():
    page = Page(of_dump("html", models=("upos", "morph", "ner")))
    assert not {"script", "link", "img"} & {tag for tag, _ in page.elements}
    assert MARKUP in page.text
    assert "lemma: کرنا" in page.text
    assert "PROPN proper noun" in page.text
    assert page.words[-8:] == RECORDS[-1]["text"].split()
    assert next(attributes["data-label"] for _, attributes in page.elements if "data-label" in attributes) == "PERSON"
    assert "doubtful" not in {attributes.get("class") for _, attributes in page.elements}


def test_the_page_marks_doubt_and_keeps_latin_words_in_order():
    sentence = row(1, "New", "X", "UposConfidence=0.500") + row(2, "-", "X", "UposConfidence=0.900") + row(3, "York")
    sentence += row(4, "میں") + row(5, "UN", misc="NER=B-ORG") + row(6, "HQ")
    page = Page(run_here("convert", "--to", "html", stdin=sentence + "\n").encode())
    spans = [attributes.get("dir") or attributes["class"] for tag, attributes in page.elements if tag == "span"]
    assert spans == ["doubtful", "ltr", "w doubtful", "w", "w", "w", "ltr", "w", "ltr", "w"]


@pytest.mark.parametrize("to", EXPORTS)
def test_no_input_gives_a_whole_file(to):
    assert exported(to, [])


def test_conversion_gives_what_tagging_does():
    tagged = run_here("tag", "-m", "upos", "-m", "ner", stdin=DUMP)
    assert run_here("convert", "--to", "vrt", stdin=tagged).encode() == of_dump("vrt", models=("upos", "ner"))


@pytest.mark.parametrize(
    ("flags", "start"),
    [
        ("in.txt -o out.HTML", b"<!DOCTYPE"),
        ("-o out.parquet --offsets in.txt", b"PAR1"),
        ("in.txt -o out.xlsx", b"PK"),
        ("in.txt --to conllu -o out.csv", b"# sent_id"),
    ],
)
def test_the_ending_chooses_unless_to_does(flags, start, tmp_path):
    (tmp_path / "in.txt").write_text("یہ گھر ہے۔\n")
    run_here("tokenize", *flags.split(), cwd=tmp_path)
    assert next(tmp_path.glob("out.*")).read_bytes().startswith(start)


def test_an_export_does_not_replace_its_input(tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("یہ گھر ہے۔\n")
    assert "another -o" in run_here("tokenize", "--to", "vrt", path, "-o", path, status=2)
    assert path.read_text() == "یہ گھر ہے۔\n"


def test_skipped_records_leave_the_rest_whole(tmp_path):
    vertical = run_here("tokenize", "--to", "vrt", "--skip-bad", tmp_path / "bad", stdin=DUMP + "{broken\n" + DUMP)
    assert [text.get("id") for text in ElementTree.fromstring(vertical)] == ["a", "3", "a", "7"]


@pytest.mark.parametrize("source", ["shards", "shards/0.parquet"])
def test_parquet_keeps_its_rows_unless_to_asks_for_tokens(source, tmp_path):
    (tmp_path / "shards").mkdir()
    shard = pyarrow.table({"topic": ["t"], "text": ["عمران خان نے تقریر کی۔"]})
    pyarrow.parquet.write_table(shard, tmp_path / "shards/0.parquet")
    run_here("tag", "-m", "ner", "--offsets", source, "-o", "rows.parquet", cwd=tmp_path)
    (record,) = pyarrow.parquet.read_table(tmp_path / "rows.parquet").to_pylist()
    person = {"text": "عمران خان", "label": "PERSON", "tokens": [0, 2], "characters": [0, 9]}
    assert record["sentences"][0]["entities"] == [person]
    run_here("tokenize", source, "--to", "parquet", "-o", "tokens.parquet", cwd=tmp_path)
    assert pyarrow.parquet.read_table(tmp_path / "tokens.parquet")["topic"].to_pylist() == ["t"] * 6


def test_an_empty_folder_is_one_line_of_error(tmp_path):
    (tmp_path / "in").mkdir()
    assert "holds no file" in run_here("tokenize", "in", "-o", "out.parquet", cwd=tmp_path, status=1)
