import csv
import datetime
import gzip
import io
import json
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import run_here
from urdutools.errors import InputError
from urdutools.formats.dumps import DUMPS, shards
from urdutools.formats.dumps.output import Destination
from urdutools.formats.dumps.sources import Sources
from urdutools.formats.reader import Reader
from urdutools.formats.registry import FORMATS

FIRST = 'اس نے کہا, "میں آؤں گا"؛ پھر چلا گیا۔\nبارش ہو رہی تھی; سب بھیگ گئے۔'
SECOND = "یہ كتاب بہت اچھی ہے۔"  # With an Arabic kaf.
MENDED = SECOND.replace("\N{ARABIC LETTER KAF}", "\N{ARABIC LETTER KEHEH}")
ROWS = [["id", "News Text", "topic"], ["a", FIRST, "weather"], ["b", "", "none"], ["c", SECOND, "books"]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
FIELD = ("--field", "News Text")


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def parquet(table):
    content = io.BytesIO()
    pq.write_table(table, content)
    return content.getvalue()


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, field="text", **choices):
    sources = Sources(Reader((*FORMATS, *DUMPS), field=field), to="jsonl", field_named=True, **choices)
    return [json.loads(line) for block in sources.blocks([str(path)]) for line in block.data.split(b"\n") if line]


def lines_of(output):
    return [json.loads(line) for line in output.splitlines()]


def without_sentence_ids(conllu):
    return [line for line in conllu.split("\n") if not line.startswith("# sent_id")]


TABLES = {
    "plain.csv": delimited(ROWS),
    "marked.csv": delimited([["News of May", "", ""], [], *ROWS], delimiter=";").encode("utf-8-sig"),
    "titled.csv": delimited([["News, of May"], *ROWS], quoting=csv.QUOTE_ALL),
    "declared.csv": "sep=|\n" + delimited(ROWS, delimiter="|"),
    "unicode.csv": delimited(ROWS, delimiter="\t").encode("utf-16"),
    "joined.csv": delimited(ROWS[:2]) + "\ufeff" + delimited([ROWS[0], *ROWS[2:]]),
    "packed.csv.gz": gzip.compress(delimited(ROWS).encode()),
    "plain.tsv": delimited(ROWS, delimiter="\t"),
    "quoted.tsv": delimited(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "titled.xlsx": workbook([["News of May"], [], *ROWS]),
    "shard.parquet": parquet(pa.Table.from_pylist(RECORDS)),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_way_of_saving_a_table_gives_its_rows(tmp_path, name):
    path = saved(tmp_path, name, TABLES[name])
    assert read(path, "News Text") == RECORDS
    if "parquet" not in name:
        assert read(path, "2") == RECORDS


@pytest.fixture(scope="module")
def tagged():
    return run_here("tag", *FIELD, "--to", "conllu", stdin="".join(json.dumps(record) + "\n" for record in RECORDS))


@pytest.mark.parametrize("name", ["marked.csv", "plain.tsv", "titled.xlsx", "shard.parquet"])
def test_a_table_is_tagged_as_its_records_are(tmp_path, tagged, name):
    to = ("--to", "conllu") if "parquet" in name else ()
    output = run_here("tag", *FIELD, *to, saved(tmp_path, name, TABLES[name]))
    assert output.startswith("# newdoc id = a\n# meta::topic = weather\n# sent_id = ")
    assert without_sentence_ids(output) == without_sentence_ids(tagged)


cells = st.text('اب ,;"\t\n', max_size=6).map(lambda text: f"ا{text}")


@settings(max_examples=50)
@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;"), st.sampled_from(["\n", "\r\n"]))
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, pairs, delimiter, ending):
    content = delimited([("text", "note"), *pairs], delimiter=delimiter, lineterminator=ending)
    path = saved(tmp_path_factory.getbasetemp(), "any.csv", content)
    assert read(path) == [{"text": text, "note": note} for text, note in pairs]


@pytest.mark.parametrize("names", [["text"], ["text", "n"], ["m", "text", "n"]])
def test_a_spreadsheet_quotes_tabs_and_empty_cells(tmp_path, names):
    records = [dict.fromkeys(names, "1") | {"text": text} for text in ('"a" b\tc\nd', "", "e\n\nf", "g\th")]
    content = delimited([names, *(record.values() for record in records)], delimiter="\t")
    assert read(saved(tmp_path, "in.tsv", content)) == records


def test_the_ending_of_the_output_overrides_the_kind_of_table(tmp_path):
    path = saved(tmp_path, "in.parquet", TABLES["shard.parquet"])
    run_here("tokenize", *FIELD, path, "-o", tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text("utf-8").startswith("# newdoc id = a")
    run_here("segment", *FIELD, path, "-o", tmp_path / "out.jsonl")
    assert lines_of((tmp_path / "out.jsonl").read_text("utf-8")) == RECORDS


def test_quotation_marks_in_a_corpus_are_text(tmp_path):
    texts = ["وہ آیا۔", '"میں آؤں گا', 'ضرور آؤں گا"', '"جی ہاں"', '"نہیں" اس نے کہا']
    path = saved(tmp_path, "sentences.txt", "".join(f"{number}\t{text}\n" for number, text in enumerate(texts)))
    assert read(path, "2") == [{"column1": str(number), "text": text} for number, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,body\n1,ایک\n", "no column 'text' among 'id', 'body'"),
        ("id,text\n1,ایک\n2,دو,تین\n", "line 3: the row has 3 cells, not 2"),
        ("id,text\n1,ایک\nدو\n", "line 3: the row has 1 cells, not 2"),
        ('id,text\n1,ایک\n2,"دو\n3,تین\n', "line 3: broken CSV"),
        ("id,body,type\n1,ایک,video\n2,دو,text\n3,تین,text\n", "no column 'text'"),
        ("id,text\n1,ایک\ntext,id\nدو,2\n", "line 3: the header comes again"),
        (b"id,text\n1,\xc7\n", "line 2: byte 0xC7"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, content, cause):
    assert cause in run_here("tokenize", saved(tmp_path, "bad.csv", content), status=1)


@pytest.mark.parametrize(
    ("content", "field", "texts"),
    [
        ("1;{0}, {0}\n2;{0}, {0}\n", "2", ["{0}, {0}", "{0}, {0}"]),
        ("{0}\n{0}, {0}\n{0}, {0}\n", "1", ["{0}", "{0}, {0}", "{0}, {0}"]),
        ("s1,Good morning\ns2,{0}\n", "2", ["Good morning", "{0}"]),
        ("Very nice,pos\n{0},neg\n{0},pos\n", "1", ["Very nice", "{0}", "{0}"]),
        ("1,\n2,{0}\n", "2", ["", "{0}"]),
        ("Saved,in May,\nid,topic,body\n1,a,{0}\n", "3", ["{0}"]),
        ("Text,of May,\nid,topic,text\n1,a,{0}\n", "text", ["{0}"]),
        (",text,type\n0,{0},text\n", "text", ["{0}"]),
        ('id,text\n,\n1,{0}\n"id","text"\n,\n', "text", ["{0}"]),
    ],
)
def test_documents_are_told_from_titles_and_headers(tmp_path, content, field, texts):
    records = read(saved(tmp_path, "in.csv", content.format(SECOND)), field)
    assert [record.get("body", record.get("text")) for record in records] == [text.format(SECOND) for text in texts]


def test_bad_rows_are_saved_as_they_came(tmp_path):
    path = saved(tmp_path, "bad.csv", b"id,text\n1,a,b\n2,c\n3,\xc7\n")
    run_here("normalize", path, "--skip-bad", tmp_path / "bad", "-o", tmp_path / "good.csv")
    assert (tmp_path / "good.csv").read_bytes() == b"id,text\n2,c\n"
    assert (tmp_path / "bad").read_bytes() == b"1,a,b\n3,\xc7\n"


@pytest.mark.parametrize("name", ["marked.csv", "plain.tsv"])
def test_a_table_is_written_back_as_it_came(tmp_path, name):
    path = saved(tmp_path, name, TABLES[name])
    expected = path.read_bytes().replace(b"\r\n", b"\n").replace(SECOND.encode(), MENDED.encode())
    run_here("normalize", *FIELD, path, "-o", path)
    assert path.read_bytes() == expected


def test_normalizing_makes_no_formula():
    assert run_here("normalize", "--from", "csv", stdin="id,text\n1,\u200f=1+1\n2,-5\n") == "id,text\n1,'=1+1\n2,-5\n"


def test_a_workbook_keeps_its_types_when_rows_are_dropped(tmp_path):
    day = datetime.datetime(2024, 5, 1)
    rows = [["Title", None], ["text", "day"], [SECOND, 1], [MENDED, 2], [FIRST, day]]
    path = saved(tmp_path, "in.xlsx", workbook(rows))
    run_here("clean", "-q", path, "-o", tmp_path / "kept.xlsx")
    run_here("normalize", tmp_path / "kept.xlsx", "-o", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(map(list, sheet.values)) == [*rows[:2], [MENDED, 1], rows[4]]


def test_a_link_moves_with_its_row(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook([["text"], ["not Urdu at all"], [FIRST], [MENDED]])))
    book.active["A3"].hyperlink = "first.html"
    book.save(tmp_path / "in.xlsx")
    run_here("clean", "-q", "in.xlsx", "-o", "out.xlsx", cwd=tmp_path)
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.hyperlink.target) for cell in cells if cell.hyperlink] == [(FIRST, "first.html")]


def test_a_merged_cell_belongs_to_each_text_beside_it(tmp_path):
    rows = [["topic", "text"], ["sport", "not Urdu at all"], [None, FIRST], ["news", MENDED], [None, None]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    for area in ("A2:A3", "A4:A5", "B4:B5"):
        book.active.merge_cells(area)
    book.save(tmp_path / "in.xlsx")
    kept = [{"topic": "sport", "text": FIRST}, {"topic": "news", "text": MENDED}]
    assert read(tmp_path / "in.xlsx")[1:] == kept
    run_here("clean", "-q", "in.xlsx", "-o", "out.xlsx", cwd=tmp_path)
    assert read(tmp_path / "out.xlsx") == kept


def test_the_copy_of_a_merged_cell_keeps_its_look_and_link_and_is_no_formula(tmp_path):
    rows = [["share", "sum", "text"], [0.25, "=A2*2", "not Urdu at all"], [None, None, FIRST]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    book.active["A2"].number_format = "0%"
    book.active["A2"].hyperlink = "share.html"
    for area in ("A2:A3", "B2:B3", "F2:F9"):
        book.active.merge_cells(area)
    book.save(tmp_path / "in.xlsx")
    run_here("clean", "-q", "in.xlsx", "-o", "out.xlsx", cwd=tmp_path)
    share, total, text, *_ = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert (share.value, share.number_format, share.hyperlink.target) == (0.25, "0%", "share.html")
    assert total.data_type != "f"
    assert text.value == FIRST


def test_a_text_that_a_formula_gave_is_not_lost(tmp_path):
    content = io.BytesIO(workbook([["text"], ["=B2"]]))
    with zipfile.ZipFile(content) as plain, zipfile.ZipFile(tmp_path / "in.xlsx", "w") as computed:
        for name in plain.namelist():  # openpyxl cannot store a result.
            cell = f'<c r="A2" t="str"><f>B2</f><v>{MENDED}</v></c>'
            computed.writestr(name, re.sub('<c r="A2".*?</c>', cell, plain.read(name).decode()))
    run_here("normalize", "in.xlsx", "-o", "out.xlsx", cwd=tmp_path)
    assert read(tmp_path / "out.xlsx") == [{"text": MENDED}]


@pytest.mark.parametrize(
    ("command", "name", "flags"),
    [("tokenize", "plain.tsv", []), ("normalize", "plain.csv", ["--to", "text"]), ("normalize", "titled.xlsx", [])],
)
def test_a_table_is_not_replaced_by_less_than_it_held(tmp_path, command, name, flags):
    path = saved(tmp_path, name, TABLES[name])
    before = path.read_bytes()
    assert "give another -o" in run_here(command, *FIELD, *flags, path, "-o", path, status=2)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["titled.xlsx", "shard.parquet", "plain.tsv"])
def test_a_table_is_not_written_under_the_ending_of_another_kind(tmp_path, name):
    path = saved(tmp_path, name, TABLES[name])
    assert "and not csv" in run_here("normalize", *FIELD, path, "-o", tmp_path / "out.csv", status=2)


SHARD = pa.table(
    {
        "pair": [{"ur": SECOND, "en": "x"}, None, {"ur": None, "en": "y"}, {"ur": FIRST, "en": "z"}],
        "audio": [b"\xff", b"", None, b"\0"],
        "seen": pa.array([1, 2, 3, None], pa.timestamp("ns")),
        "score": [0.5, float("inf"), None, 1.0],
        "topic": pa.array(["a", "b", "a", "b"]).dictionary_encode(),
    }
)


def test_parquet_stays_parquet(tmp_path):
    path = saved(tmp_path, "in.parquet", parquet(SHARD))
    flags = ("--field", "pair.ur", "--sentences-key", "tagged", "-m", "upos", "-m", "ner", "--confidence")
    run_here("tag", *flags, path, "-o", tmp_path / "out.parquet")
    table = pq.read_table(tmp_path / "out.parquet")
    assert table.drop_columns("tagged") == SHARD
    records = lines_of(run_here("tag", *flags, "--to", "jsonl", path))
    assert table["tagged"].to_pylist() == [record["tagged"] for record in records]
    assert [len(record["tagged"]) > 0 for record in records] == [True, False, False, True]
    run_here("tag", *flags, tmp_path / "out.parquet", "-o", tmp_path / "again.parquet")
    assert pq.read_table(tmp_path / "again.parquet") == table


def test_a_nested_text_is_normalized_in_place(tmp_path):
    path = saved(tmp_path, "in.parquet", parquet(SHARD))
    run_here("normalize", "--field", "pair.ur", path, "-o", path)
    expected = SHARD.to_pylist()
    expected[0]["pair"]["ur"] = MENDED
    assert pq.read_table(path).to_pylist() == expected
    record = '{"pair": {"en": 1.10, "ur": "%s"}}\n{"pair": null}\n'
    assert run_here("normalize", "--field", "pair.ur", stdin=record % SECOND) == record % MENDED


def test_rows_find_their_way_back_across_batches_blocks_and_files(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_BATCH_ROWS", 3)
    table = pa.table({"text": list(map(str, range(40))), "bytes": [bytes([number]) for number in range(40)]})
    paths = [str(saved(tmp_path, f"{start}.parquet", parquet(table.slice(start, 20)))) for start in (0, 20)]
    kept = [0, 1, 2, 4, 17, 19, 33, 34]
    sources = Sources(Reader(("parquet",), block_bytes=100))
    content = io.BytesIO()
    with Destination(content, sources.tables) as destination:
        for block in sources.blocks(paths):
            destination.expect(block.layout)
            lines = block.data.splitlines(keepends=True)
            destination.write(b"".join(line for line in lines if int(json.loads(line)["text"]) in kept))
    assert pq.read_table(content) == table.take(kept)


@pytest.mark.parametrize("name", ["plain.csv", "titled.xlsx", "shard.parquet"])
def test_split_deals_rows_into_tables_of_the_same_kind(tmp_path, name):
    run_here("split", "-q", *FIELD, saved(tmp_path, name, TABLES[name]), "-o", tmp_path / "parts")
    parts = [read(path, "News Text") for path in (tmp_path / "parts").glob("*." + name.split(".")[1])]
    assert sorted(parts, key=str) == [[record] for record in RECORDS]


def test_unlike_tables_are_not_written_as_one(tmp_path):
    paths = [saved(tmp_path, "a.csv", "text,a\nx,1\n"), saved(tmp_path, "b.csv", "text,b\ny,2\n")]
    assert "cannot be written as one table" in run_here("normalize", *paths, status=1)


def test_a_folder_is_read_in_order_and_tells_what_it_passes_over(tmp_path):
    files = {
        "sport/2.txt": SECOND,
        "sport/1.txt.gz": gzip.compress("لفظ\r\n".encode()),
        "a.txt": FIRST.encode("utf-16"),
    }
    for name, content in (files | {"README.txt": "x", "index.csv": "a,b", ".git/HEAD": "x"}).items():
        saved(tmp_path, name, content)
    notes = []
    assert read(tmp_path, on_note=notes.append) == [
        {"id": "a.txt", "folder": "", "text": FIRST},
        {"id": "sport/1.txt.gz", "folder": "sport", "text": "لفظ"},
        {"id": "sport/2.txt", "folder": "sport", "text": SECOND},
    ]
    assert notes == [f"{tmp_path}: files read: 3; passed over: hidden (1), README.txt (1), .csv (1)"]
    assert "# newdoc id = sport/2.txt\n# meta::folder = sport\n# sent_id = 3-1\n" in run_here("tag", "-q", tmp_path)
    assert lines_of(run_here("normalize", "-q", tmp_path))[2]["text"] == MENDED
    assert run_here("normalize", "-q", "--to", "text", tmp_path).endswith(f"لفظ\n\n{MENDED}\n\n")


def test_a_bad_file_in_a_folder_is_named(tmp_path):
    saved(tmp_path, "a.txt", b"one two\n\xff\n")
    assert "a.txt: line 2: byte 0xFF" in run_here("tokenize", tmp_path, status=1)


def test_a_folder_of_shards_is_one_table(tmp_path):
    for name in ("in/0.parquet", "in/1.parquet"):
        saved(tmp_path, name, TABLES["shard.parquet"])
    run_here("tokenize", *FIELD, tmp_path / "in", "-o", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").drop_columns("sentences").to_pylist() == RECORDS * 2


def test_the_columns_of_a_partitioned_folder_are_kept(tmp_path):
    table = pa.table({"text": [FIRST, SECOND, MENDED], "topic": ["a/b c", "کھیل", None]})
    pq.write_to_dataset(table, tmp_path / "in", partition_cols=["topic"])
    expected = sorted(table.to_pylist(), key=str)
    assert sorted(read(tmp_path / "in"), key=str) == expected
    run_here("tokenize", "in", "-o", "out.parquet", cwd=tmp_path)
    assert sorted(pq.read_table(tmp_path / "out.parquet", columns=["text", "topic"]).to_pylist(), key=str) == expected


def test_blank_lines_part_documents():
    text = f"{FIRST}\n\n\n{SECOND}\n \n{FIRST}\n"
    assert run_here("tokenize", "--blank-lines", stdin=text).count("# newdoc id") == 3
    assert run_here("clean", "-q", "--blank-lines", stdin=text) == f"{FIRST}\n\n{SECOND}\n\n"
    assert [record["text"] for record in lines_of(run_here("tokenize", "--to", "jsonl", stdin=FIRST))] == FIRST.split(
        "\n"
    )


def test_metadata_stays_in_its_comment():
    record = json.dumps({"body": "ایک", "text": "a\n1\tb", "a = b": {"c": 1}})
    output = run_here("tokenize", "--field", "body", "--to", "conllu", stdin=record)
    assert output.startswith("# newdoc id = 1\n# meta::text = a 1 b\n# meta::a___b.c = 1\n# sent_id")


@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0"?>\n<a>ایک</a>\n',
        '<doc id="1">\nایک دو تین\n</doc>\n',
        "<!DOCTYPE html>\n<p>ایک</p>\n",
        "<p>ایک دو تین چار\n",
        "WARC/1.0\nWARC-Type: warcinfo\n",
        "1\n00:00:01,000 --> 00:00:02,000\nایک دو\n\n",
        "WEBVTT\n\n",
    ],
)
def test_markup_is_refused_unless_it_is_called_text(content):
    assert "extract its text first" in run_here("tokenize", stdin=content, status=1)
    assert run_here("normalize", "--from", "text", stdin=content) == content


def test_a_sentence_marker_is_not_markup():
    assert run_here("normalize", stdin="<s> ایک دو تین\n")


def test_a_row_that_may_be_a_header_in_urdu_stops(tmp_path):
    body = f"کھیل,{MENDED}\nسیاست,{MENDED}\n"
    path = saved(tmp_path, "in.csv", "زمرہ,مضمون\n" + body)
    with pytest.raises(InputError, match="'مضمون' may be a header"):
        read(path, "2")
    assert len(read(path, "مضمون")) == 2
    for first in ("کھیل,شاباش\n", "موسم,بارش ہوئی۔\n"):
        assert len(read(saved(tmp_path, "in.csv", first + body), "2")) == 3


def test_quotation_marks_round_lines_of_one_column_stop(tmp_path):
    content = 'text\n"میں آؤں گا\nضرور آؤں گا"\n'
    with pytest.raises(InputError, match="line 2: quotation marks enclose several lines"):
        read(saved(tmp_path, "in.tsv", content))
    assert len(read(saved(tmp_path, "in.csv", content))) == 1
