import pytest

from tests.helpers import DATA, run_here

TEXT = DATA / "news.txt"
COLUMNS = DATA / "test.tsv"


@pytest.mark.parametrize(
    "arguments",
    [
        ("normalize", "--field", "body", TEXT),
        ("tag", "--lines", COLUMNS),
        ("tokenize", "--to", "text", "--offsets", TEXT),
        ("tokenize", "--to", "columns", "--id-prefix", "a", TEXT),
    ],
)
def test_a_flag_without_effect_is_refused(arguments):
    assert "has no effect" in run_here(*arguments, status=2)


def test_files_must_make_one_output():
    assert "--to" in run_here("normalize", TEXT, COLUMNS, status=1)


def test_several_files_have_one_header(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text("word\ttag\nوہ\tPRON\n\n", "utf-8")
    assert run_here("normalize", path, path) == "word\ttag\n" + 2 * "وہ\tPRON\n\n"


def test_utf8_predictions_are_scored_against_a_legacy_gold_file(tmp_path):
    tagged = "دن\tNOUN\nرات\tADJ\n\n"
    gold = tmp_path / "gold.tsv"
    gold.write_text(tagged, "cp1256")
    saved = tmp_path / "predicted.tsv"
    saved.write_text(tagged, "utf-8")
    piped = run_here("eval", "--encoding", "cp1256", gold, "-", stdin=tagged)
    assert "100" in piped
    assert run_here("eval", "--encoding", "cp1256", "--predicted-encoding", "utf-8", gold, saved) == piped
