import shutil

import pytest

from urdutools import InputError, Tagger
from urdutools.grammar import tables
from urdutools.grammar.analyser import analyser


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the tables, which the grammar reads in their place."""
    shutil.copytree(tables.FOLDER, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(tables, "FOLDER", tmp_path)
    caches = (tables.paradigms, tables.listed_words, analyser)
    for cached in caches:
        cached.cache_clear()
    yield tmp_path
    for cached in caches:
        cached.cache_clear()


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("words.tsv", "اف = INTJ _", "4 columns parted by tabs"),
        ("words.tsv", "اف\t=\tINT\t_", "'INT' is not a universal"),
        ("endings.tsv", "verb\tو\tMood:Imp", "'Mood:Imp' is not a feature"),
        ("paradigms.tsv", "new\t-\tNOUN\tnone", "'none' is not a set"),
        ("plurals.tsv", "کتب\tکتاب\tnone", "'none' is not a paradigm"),
        ("stems.tsv", "masc\t-\t0\tگھر", "'0' is not a whole number"),
        ("stems.tsv", "masc-a\t-\t8\tگھر", "must end in"),
        ("guesses.tsv", "ی\tmasc\t1\tknown", "'known' is not"),
        ("auxiliaries.tsv", "root\tدینا", "'root' is not"),
        ("agreement.tsv", "last\t*\tVERB\tPerson=1\t1", "'last' is not one of the places"),
    ],
)
def test_a_mistake_names_its_file_and_line(folder, name, row, cause):
    (folder / name).write_text(f"# A comment.\n\n{row}\n" + (folder / name).read_text("utf-8"), "utf-8")
    with pytest.raises(InputError, match=f"{name}: line 3: .*{cause}"):
        Tagger("morph").tag(["گھر"])


def test_a_table_as_a_spreadsheet_saves_it(folder):
    clean = tables.read_lexemes("stems.tsv")
    text = (folder / "stems.tsv").read_text("utf-8")
    (folder / "stems.tsv").write_text(text.replace("\n", "\t\t\r\n"), "utf-8-sig")
    assert tables.read_lexemes("stems.tsv") == clean
    (folder / "stems.tsv").write_text(text, "utf-16")
    with pytest.raises(InputError, match="line 1: is not UTF-8"):
        tables.read_lexemes("stems.tsv")
