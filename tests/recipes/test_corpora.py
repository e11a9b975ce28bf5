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


def test_download_repacks_a_folder_and_knows_it_again(tmp_path):
    served = tmp_path / "host/o/r/archive"
    served.mkdir(parents=True)
    with tarfile.open(served / "c.tar.gz", "w:gz") as archive:
        for name in ("Data/b", "Data/a", "other"):
            (tmp_path / "member").write_text(name)
            archive.add(tmp_path / "member", f"r-c/{name}")
    checksum = hashlib.sha256(b"Data/aData/b").hexdigest()
    (tmp_path / "sources").write_text(f"#\npacked.tar.xz\to/r\tc\t::Data/*\t{checksum}\n")
    (tmp_path / "packed.tar.xz").write_text("damaged")
    arguments = [str(tmp_path), "--host", (tmp_path / "host").as_uri(), "--sources", str(tmp_path / "sources")]
    assert CliRunner().invoke(download.main, arguments).exit_code == 0
    with tarfile.open(tmp_path / "packed.tar.xz") as archive:
        assert archive.getnames() == ["r-c/Data/a", "r-c/Data/b"]
    assert CliRunner().invoke(download.main, arguments).output == ""
