"""Whatever is written is read back, and a conversion neither drops nor moves anything."""

import io
import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from urdutools.corpus.convert import Conversion, convert
from urdutools.corpus.selection import parse_columns
from urdutools.errors import InputError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import FORMATS, format_named
from urdutools.formats.tagsets import read_mapping
from urdutools.pipeline import Job, Plan

TAGGED = ("conllu", "columns", "jsonl", "slash", "csv", "xlsx")
FORMS = st.sampled_from(["گھر", "وہ", "1/2", "/", "#", "=1", "'-", '"', ";", ",", "007", "a|b", "\\", "_", "<&>"])
ROWS = st.tuples(
    FORMS, st.sampled_from(["NOUN", "X"]), st.sampled_from(["NN", "PRP"]), st.sampled_from(["B-LOC", "I-PER"])
)
SENTENCES = st.lists(st.lists(ROWS, min_size=1, max_size=4), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("round")

    def converted(source, to, *contents, block_bytes=1 << 20, **options):
        paths = [folder / str(number) for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        stream = io.BytesIO()
        conversion = Conversion(Reader([source], block_bytes=block_bytes), format_named(to), **options)
        convert(list(map(str, paths)), conversion, stream)
        return stream.getvalue() if to == "xlsx" else stream.getvalue().decode()

    return converted


def conllu(upos="_", xpos="_", misc="_", feats="_"):
    return f"1\tگھر\t_\t{upos}\t{xpos}\t{feats}\t_\t_\t_\t{misc}\n\n"


def through(tmp_path, text, formats=FORMATS, **plan):
    (tmp_path / "in").write_text(text, "utf-8")
    return b"".join(map(Job(Plan(tokenize=True, **plan)), Reader(formats).blocks(str(tmp_path / "in")))).decode()


@pytest.mark.parametrize(("first", "second"), list(product(TAGGED, [*TAGGED, "text"])))
@settings(max_examples=5)
@given(sentences=SENTENCES)
def test_every_pair_of_formats(converted, first, second, sentences):
    columns = "".join("".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in sentences)
    back = converted(second, "columns", converted(first, second, converted("columns", first, columns)))
    forms = "".join("".join(row[0] + "\n" for row in rows) + "\n" for rows in sentences)
    assert back == (forms if second == "text" else columns)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_misc_comes_back(converted, format):
    treebank = conllu("NOUN", misc=r"UposConfidence=0.500|NER=B-LOC|Gloss=my\shouse") + conllu("X")
    assert conllu("NOUN", misc=r"UposConfidence=0.500|NER=B-LOC|Gloss=my\shouse") in converted(
        format, "conllu", converted("conllu", format, treebank)
    )


def test_files_are_matched_by_field(converted):
    output = converted("csv", "columns", "form,upos,xpos\nوہ,PRON,PRP\n", "form,xpos,upos\nگھر,NN,NOUN\n")
    assert output == "وہ\tPRON\tPRP\n\nگھر\tNOUN\tNN\n\n"
    assert converted("conllu", "columns", conllu("X"), conllu("X", "NN")) == "گھر\tX\t_\n\nگھر\tX\tNN\n\n"
    with pytest.raises(InputError, match="differ from those before"):
        converted("columns", "conllu", "وہ\tPRON\tPRP\n", "گھر\tNN\tNOUN\n")


def test_a_late_column_is_kept(converted):
    assert "B-LOC" in converted("csv", "columns", "وہ,PRON,\n" * 40 + "لاہور,PROPN,B-LOC\n")
    assert "B-LOC" in converted("conllu", "csv", conllu("X") * 300 + conllu("X", misc="NER=B-LOC"), block_bytes=500)


def test_what_has_no_place_is_named(converted):
    told = []
    converted("conllu", "columns", conllu("X", feats="A=b"), on_left_out=lambda *report: told.append(report))
    assert told == [("columns", ["feats"])]


def test_records_keep_their_keys(converted):
    records = '{"id":"d7","n":1.50,"text":"وہ"}\n{"id":8,"text":""}\n'
    once = converted("jsonl", "jsonl", records)
    assert once.startswith('{"id":"d7","n":1.50,"text":"وہ","sentences":[{"tokens":["وہ"]}]}\n{"id":8,')
    assert converted("jsonl", "jsonl", once) == once
    assert "# newdoc id = d7" in converted("jsonl", "conllu", once)


def test_confidences_are_no_tags_and_features_are_sorted(converted):
    output = converted("columns", "conllu", "گھر\tNOUN\t0.900\tNN\t1.000\n")
    assert output.endswith(conllu("NOUN", "NN", "UposConfidence=0.900|XposConfidence=1.000"))
    assert "abbr=Yes|Case=Nom|Number=Sing" in converted("columns", "conllu", "گھر\tNumber=Sing|Case=Nom|abbr=Yes\n")


def test_what_could_not_be_read_back_is_refused(converted):
    with pytest.raises(InputError, match="cannot hold"):
        converted("columns", "xlsx", "\ufffe\tX\n")
    with pytest.raises(InputError, match="slash of its own"):
        converted("columns", "slash", "گھر\tN/V\n")


def test_a_list_of_words_with_semicolons(converted):
    assert converted("csv", "columns", converted("columns", "csv", ";\na;b\n\n")) == ";\na;b\n\n"


def test_tagging_again_keeps_other_tags_and_no_stale_confidence(tmp_path):
    assert "Confidence" not in through(tmp_path, conllu("X", misc="UposConfidence=0.100"), models=("upos",))
    sentence = {"tokens": ["گھر"], "NER": ["O"], "upos": ["X"], "UposConfidence": [0.1]}
    output = through(tmp_path, json.dumps({"text": "گھر", "sentences": [sentence]}), models=("upos",))
    assert list(json.loads(output)["sentences"][0]) == ["tokens", "NER", "upos", "entities"]
    with pytest.raises(InputError, match="would change"):
        through(tmp_path, json.dumps({"text": "وہ", "sentences": [sentence]}))
    with pytest.raises(InputError, match="rename it"):
        through(tmp_path, '{"text":"وہ","sentences":["mine"]}')


def test_aligned_lines_do_not_slip(tmp_path):
    text = "\nیہ اچھا دن ہے\n\n\nوہ لمبی رات تھی\n\n"
    assert through(tmp_path, text, lines=True, to="text") == text


def test_reordered_keys_give_the_usual_columns(converted):
    record = {"text": "گھر", "sentences": [{"xpos": ["NN"], "upos": ["NOUN"], "tokens": ["گھر"]}]}
    assert converted("jsonl", "columns", json.dumps(record)) == "گھر\tNOUN\tNN\n\n"


@pytest.mark.parametrize(("sheet", "cause"), [("tag,count\nX,1\n", "names the words"), ("word,tag\n,X\n", "no words")])
def test_a_sheet_without_words_is_refused(converted, sheet, cause):
    with pytest.raises(InputError, match=cause):
        converted("csv", "columns", sheet)


def test_slash_with_confidences_keeps_its_tags(tmp_path):
    output = through(tmp_path, "وہ/PRP/0.990 1/2/CD/1.000\n", ["slash"], models=("upos",))
    assert output.startswith("وہ/PRP/0.990/PRON 1/2/CD/1.000/")


def test_columns_keep_their_header(converted):
    saved = "My corpus\nWord\tRoot\tPOS Tag\nبچے\tبچہ\tNN\n\n"
    assert converted("columns", "columns", saved) == saved
    assert converted("columns", "columns", saved, saved) == saved + "بچے\tبچہ\tNN\n\n"
    chosen = parse_columns("word,3")
    assert converted("columns", "columns", saved, columns=chosen) == "My corpus\nWord\tPOS Tag\nبچے\tNN\n\n"
    mapped = converted("columns", "columns", saved, columns=chosen, tagset=read_mapping("cle", "utf-8"))
    assert mapped == "My corpus\nWord\tupos\nبچے\tNOUN\n\n"
    assert converted("columns", "columns", saved, columns=parse_columns("word")) == "بچے\n\n"


def test_comments_become_keys_of_a_record(converted):
    comments = ["newdoc id = d1", "meta::topic = a = b", "sent_id = s1", "text = گھر!", "checked", "sentences = 2"]
    treebank = "".join(f"# {comment}\n" for comment in comments) + conllu("X") + "# text = گھر\n" + conllu("X")
    first, second = map(json.loads, converted("conllu", "jsonl", treebank).splitlines())
    assert second == {"text": "گھر", "sentences": [{"tokens": ["گھر"], "upos": ["X"]}]}
    keys = {"id": "d1", "topic": "a = b", "sent_id": "s1", "sentence_text": "گھر!", "comments": comments[-2:]}
    assert first == second | keys
    told = []
    converted("conllu", "columns", treebank, on_left_out=lambda *report: told.append(report))
    assert told == [("columns", ["comments"])]


@pytest.mark.parametrize("total", ["Total,,2", 'میزان,"1,200",100%'])
def test_a_closing_total_is_no_token(converted, total):
    sheet = "word,lemma,tag\nوہ,وہ,PRP\nگھر,گھر,NN\n"
    with pytest.raises(InputError, match="line 5: looks like a total"):
        converted("csv", "columns", f"{sheet}\n{total}\n")
    assert converted("csv", "columns", sheet + "Total,total,NN\n25,25,\n").endswith("25\t25\t_\n\n")
    assert converted("csv", "columns", "word,tag\nوہ,7\nکل,2\n") == "وہ\t7\nکل\t2\n\n"
