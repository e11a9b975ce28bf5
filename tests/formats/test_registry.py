import subprocess
import sys
from importlib import import_module

import pytest

from urdutools.formats.reader import Reader
from urdutools.formats.registry import REGISTRY, Reads, Writes, format_of_path
from urdutools.formats.table import read_table

FUNCTIONS = [
    (Reads.TEXT, {"read_documents", "read_tables"}),
    (Reads.TABLE, {"read_table"}),
    (Reads.MARKUP, {"read_marked"}),
    (Reads.SHEET, {"read_rows"}),
    (Writes.WORDS, {"write"}),
    (Writes.TAGS, {"write"}),
    (Writes.SHEET, {"write_rows"}),
]


@pytest.mark.parametrize("format", REGISTRY, ids=lambda format: format.name)
def test_a_module_has_the_functions_that_its_line_promises(format):
    promised = [names for kind, names in FUNCTIONS if kind in (*format.reads, *format.writes)]
    assert promised or Writes.EXPORT in format.writes
    if promised:
        assert set().union(*promised) <= set(dir(format.module))
    if Writes.EXPORT in format.writes:
        assert "write" in dir(import_module(f"urdutools.formats.exports.{format.name}"))


def test_endings_ignore_case_and_compression():
    assert format_of_path("a.b/Train.CONLLU.gz").name == "conllu"
    assert format_of_path("notes.gz") is None


def test_the_registry_imports_no_format():
    code = "import sys, urdutools.formats.registry as r; print([m for m in sys.modules if '.formats.' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['urdutools.formats.registry']\n"


def test_a_table_gives_its_fields_and_misc_keys(tmp_path):
    path = tmp_path / "in"
    path.write_text("1\ta\t_\tPROPN\t_\t_\t_\t_\t_\tSpaceAfter=No|NER=B-PER\n2\tb\t_\tADP\t_\t_\t_\t_\t_\t_\n\n")
    (table,) = map(read_table, Reader().blocks(str(path)))
    assert table.given("upos").strings() == ["PROPN", "ADP"]
    assert table.given("NER").strings() == ["B-PER", "O"]
    assert table.given("colour") is None
