import hashlib
import tarfile

from click.testing import CliRunner

from recipes.data import download, prepare
from recipes.data.corrections import corrected
from tests.helpers import CORPORA, needs_corpora
from urdutools.corpus.corpus import Corpus


def test_download_checks_what_it_fetches(tmp_path):
    served = tmp_path / "host/o/r/raw/c"
    served.mkdir(parents=True)
    (served / "a b.txt").write_bytes(b"text")
    with tarfile.open(served / "all.tar.gz", "w:gz") as archive:
        archive.add(served / "a b.txt", "folder/inner.txt")
    checksum = hashlib.sha256(b"text").hexdigest()
    table = [("x/plain", "a b.txt", checksum), ("packed", "all.tar.gz::inner.txt", checksum), ("bad", "a b.txt", "0")]
    (tmp_path / "sources").write_text("#\n" + "".join(f"{a}\to/r\tc\t{b}\t{c}\n" for a, b, c in table))
    arguments = [str(tmp_path / "out"), "--host", (tmp_path / "host").as_uri(), "--sources", str(tmp_path / "sources")]
    result = CliRunner().invoke(download.main, arguments)
    assert result.exit_code == 1
    assert "bad: the download does not match" in result.output
    assert [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()] == [b"text", b"text"]


@needs_corpora
def test_the_mmpost_split_is_the_published_one():
    sentences = prepare.mmpost_sentences(CORPORA / "mmpost/mmpost.xlsx")
    dev = "".join(text for number, text in enumerate(sentences) if prepare.split_of(number) == "dev")
    assert dev == (CORPORA / "mmpost/dev.tsv").read_text("utf-8")


def test_corrections():
    futures = corrected(Corpus.of([[("کریں_گے", "VERB")]] * 2), "upos")
    assert list(futures.sentences()) == [[("کریں_گے", "VERB")], [("کریں", "VERB"), ("گے", "AUX")]]
    assert corrected(Corpus.of([[("2016", "NNP"), ("ہی", "NN"), ("گھر", "NN")]]), "cle").labels == ["CD", "PRT", "NN"]
