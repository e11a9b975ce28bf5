import pytest

from urdutools.formats.tagsets import Meaning, read_tagset
from urdutools.models.decoding.constraints import read_lexicon


@pytest.mark.parametrize("word", ["بارش", "وزیر اعظم", "1,000", ",", "New York"])
@pytest.mark.parametrize("row", ["{}\tNOUN NN", "{} NOUN,NN", "{},NOUN NN", "{};NOUN;NN;", '"{}","NOUN, NN"'])
def test_lexicons_as_saved(tmp_path, row, word):
    path = tmp_path / "lexicon"
    path.write_text(f"word,tags\n{row.format(word)}\n,,\n", "utf-8-sig")
    assert read_lexicon(str(path)) == {word: ["NOUN", "NN"]}


@pytest.mark.parametrize("row", ["NN\tNOUN", "NN,NOUN", "NN;NOUN;", '"NN","NOUN"'])
def test_tagsets_as_saved(tmp_path, row):
    path = tmp_path / "map"
    path.write_text(row)
    assert read_tagset(str(path)) == {"NN": Meaning("NOUN", "")}
