import pytest

from urdutools.errors import InputError
from urdutools.formats.lexicon import read_lexicon
from urdutools.formats.lists import read_word_list
from urdutools.formats.tagsets import Meaning, read_tagset


@pytest.mark.parametrize("word", ["بارش", "وزیر اعظم", "1,000", ",", "New York"])
@pytest.mark.parametrize("row", ["{}\tNOUN NN", "{} NOUN,NN", "{},NOUN NN", "{};NOUN;NN;", '"{}","NOUN, NN"'])
def test_lexicons_as_saved(tmp_path, row, word):
    path = tmp_path / "lexicon"
    path.write_text(f"My list\nword,tags\n{row.format(word)}\n,,\n", "utf-8-sig")
    assert read_lexicon(str(path)) == {word: ["NOUN", "NN"]}


@pytest.mark.parametrize(
    "saved", [",word,tag\n0,بارش,NOUN\n", "id\tword\ttag\n7\tبارش\tNOUN\n", "tag;word\nNOUN;بارش\n"]
)
def test_a_header_shows_where_a_lexicon_has_its_words(tmp_path, saved):
    (tmp_path / "lexicon").write_text(saved, "utf-8")
    assert read_lexicon(str(tmp_path / "lexicon")) == {"بارش": ["NOUN"]}


def test_a_failed_lookup_is_no_tag_of_a_lexicon(tmp_path):
    (tmp_path / "lexicon").write_text("بارش\tNOUN\nگیا\t#N/A\n", "utf-8")
    with pytest.raises(InputError, match="line 2: the word has #N/A"):
        read_lexicon(str(tmp_path / "lexicon"))


def test_a_named_column_of_lemmas_is_read_for_morph(tmp_path):
    path = tmp_path / "lexicon"
    path.write_text("word,lemma,tag,feats\nکتب,کتاب,NOUN,_\n", "utf-8")
    assert read_lexicon(str(path)) == {"کتب": ["NOUN"]}
    assert read_lexicon(str(path), for_morph=True) == {"کتب": ["NOUN", "lemma=کتاب"]}


@pytest.mark.parametrize("mark", "\t, ")
def test_row_numbers_are_no_words_of_a_lexicon(tmp_path, mark):
    (tmp_path / "lexicon").write_text(mark.join(["1", "بارش", "NOUN"]), "utf-8")
    with pytest.raises(InputError, match="row number"):
        read_lexicon(str(tmp_path / "lexicon"))


def test_a_lexicon_with_its_columns_swapped(tmp_path):
    path = tmp_path / "lexicon"
    path.write_text("NOUN\tبارش\n", "utf-8")
    with pytest.raises(InputError, match="before the word"):
        read_lexicon(str(path))


@pytest.mark.parametrize(
    "row",
    [
        *(
            "NN\tNOUN",
            "NN,NOUN",
            "NN;NOUN;",
            '"NN","NOUN"',
            "NN -> NOUN",
            "NN = NOUN",
            "NN , NOUN",
            "upos,tag\nNOUN,NN",
        ),
        *("tag\tmeaning\tupos\nNN\tcommon noun\tNOUN", ",tag,freq,upos\n0,NN,12,NOUN", "cle,note,upos\nNN,x,NOUN"),
    ],
)
def test_tagsets_as_saved(tmp_path, row):
    path = tmp_path / "map"
    path.write_text(row)
    assert read_tagset(str(path)) == {"NN": Meaning("NOUN", "")}


@pytest.mark.parametrize(
    "row", ["{}", "{}\t12", "{},,", '"{}";"seen"', "{} 12", "     12 {}", "0,{}", "1. {}", "۱۔ {} 0.25", "{}،"]
)
def test_word_lists_as_saved(tmp_path, row):
    path = tmp_path / "words"
    entries = ("کیوبا", "!دن یا")
    path.write_text("\n,,\n".join(map(row.format, entries)), "utf-8")
    assert read_word_list(str(path)) == entries


def test_a_description_is_not_taken_for_the_new_tag(tmp_path):
    (tmp_path / "map").write_text("NN\tCommon noun\tNOUN\n")
    with pytest.raises(InputError, match="exactly one tag"):
        read_tagset(str(tmp_path / "map"))
