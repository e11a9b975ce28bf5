import io

from urdutools.corpus.convert import Conversion, convert
from urdutools.formats.reader import Reader
from urdutools.formats.tagsets import read_mapping, read_tagset

BUT = "لیکن"
THAT = "کہ"


def mapped(folder, mapping, pairs):
    path = folder / "tagged.tsv"
    path.write_text("".join(f"{word}\t{tag}\n" for word, tag in pairs) + "\n", "utf-8")
    output = io.BytesIO()
    convert([str(path)], Conversion(Reader(("columns",)), tagset=read_mapping(mapping)), output)
    return output.getvalue().decode().split()[1::2]


def test_cle_follows_the_treebank_in_any_spelling(tmp_path):
    arabic = BUT.replace("\N{ARABIC LETTER KEHEH}", "\N{ARABIC LETTER KAF}")
    assert mapped(tmp_path, "cle", [(BUT, "SC"), (arabic, "SCP"), (THAT, "SC")]) == ["CCONJ", "CCONJ", "SCONJ"]
    assert len(read_tagset("cle")) == 35


def test_the_narrowest_row_wins_and_a_tag_may_hold_a_slash(tmp_path):
    mapping = tmp_path / "map"
    mapping.write_text("a/V\tAUX\na/*\tDET\nN\tNOUN\nV\tVERB\nN/A\tX\n")
    pairs = [("a", "V"), ("a", "N"), ("b", "V"), ("b", "N/A")]
    assert mapped(tmp_path, str(mapping), pairs) == ["AUX", "DET", "VERB", "X"]
