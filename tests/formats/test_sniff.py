import gzip
import re
import shutil
import subprocess
import sys

import pytest

from tests.helpers import DATA, NEWS, ROOT
from urdutools.errors import InputError
from urdutools.formats.reader import Reader
from urdutools.formats.registry import FORMATS
from urdutools.formats.sniff import sniff

COLUMNS = (DATA / "test.tsv").read_text("utf-8")
ROW = "1\tوہ" + 8 * "\t_" + "\n"
FILES = {
    "text": NEWS,
    "columns": COLUMNS,
    "titled": "My corpus\n\nword\ttag\n" + COLUMNS,
    "words": "وہ\nگھر\nگیا\n۔\n\nہم\n",
    "conllu": f"# generator = a tagger\n{ROW}\n",
    "jsonl": '{"text": "وہ گھر گیا۔"}\n',
    "slash": "وہ/PRON گھر/NOUN گیا/VERB\n",
}


def layout_of(text, final, name="-"):
    return sniff(text.encode(), name, FORMATS, wrapped=False, final=final)


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_a_pause_never_changes_the_layout(text):
    whole = layout_of(text, final=True)
    assert all(layout_of(text[:end], final=False) in (None, whole) for end in range(len(text)))


@pytest.mark.parametrize("start", ["وہ گھر گیا\n", "وہ گیا۔\n", FILES["jsonl"], "وہ\tX\nگیا\tX\n\n", ROW])
def test_a_plain_start_is_answered_at_once(start):
    assert layout_of(start, final=False)


def test_the_ending_decides():
    assert layout_of("ایک\nدو\n", final=True, name="words.TSV.gz").format == "columns"
    with pytest.raises(InputError, match="looks like conllu"):
        sniff(NEWS.encode(), "news.conllu", ("text", "jsonl"), wrapped=False, final=True)
    with pytest.raises(InputError, match="urdu-convert"):
        layout_of(NEWS, final=True, name="news.csv")


def test_an_ending_of_compression_in_capitals(tmp_path):
    path = tmp_path / "NEWS.TXT.GZ"
    path.write_bytes(gzip.compress(NEWS.encode()))
    assert b"".join(block.data for block in Reader().blocks(str(path))).decode() == NEWS


def test_the_documented_new_format_is_chosen_by_its_ending_and_reads_back(tmp_path):
    shutil.copytree(ROOT / "urdutools", tmp_path / "urdutools", ignore=shutil.ignore_patterns("data"))
    (tmp_path / "urdutools/data").symlink_to(ROOT / "urdutools/data")
    guide = (ROOT / "docs/architecture.md").read_text("utf-8").partition("## Adding a format")[2]
    registry = tmp_path / "urdutools/formats/registry.py"
    entry = re.search(r"`(Format\(.*?)`", guide)[1]
    registry.write_text(registry.read_text().replace("REGISTRY = (", f"REGISTRY = ({entry},"))
    registry.with_name("toy.py").write_text(re.search("```py\n(.*?)```", guide, re.S)[1])
    (tmp_path / "in.toy").write_text("وہ~PRON~PRP گھر~NOUN~NN\n", "utf-8")
    command = [sys.executable, "-c", "from urdutools.cli.convert import command; command()", "in.toy"]
    assert subprocess.check_output(command, cwd=tmp_path).decode() == "وہ\tPRON\tPRP\nگھر\tNOUN\tNN\n\n"
