import pytest

from urdutools import InputError
from urdutools.evaluation.comparison import TagComparison
from urdutools.formats.reader import Reader
from urdutools.formats.tagsets import field_for


def figures(tmp_path, gold, predicted):
    for name, labels in (("gold", gold), ("predicted", predicted)):
        (tmp_path / name).write_text("".join(f"وہ\t{label}\n" for label in labels.split()))
    paths = (str(tmp_path / "gold"), str(tmp_path / "predicted"))
    return TagComparison(*paths, Reader(("columns",)), None, None, False).figures(0)


@pytest.mark.parametrize(
    ("gold", "predicted", "cause"),
    [
        ("_ _", "_ _", "gold: holds no tagged"),
        ("O O", "O O", "gold: holds no tagged"),
        ("NOUN VERB", "_ _", "predicted: holds no tagged"),
        ("NOUN _", "NOUN VERB", "line 2: the word has _"),
        ("NOUN #N/A", "NOUN VERB", "line 2: the word has #N/A"),
        ("NOUN VERB ADP PRON SYM", "NN VBF PSP PRP SYM", "one tagset"),
        ("B-PER O B-LOC", "B-PERSON O B-LOCATION", "one tagset"),
    ],
)
def test_a_score_that_means_nothing_is_refused(tmp_path, gold, predicted, cause):
    with pytest.raises(InputError, match=cause):
        figures(tmp_path, gold, predicted)


def test_the_gold_column_is_not_scored_against_its_copy(tmp_path):
    (tmp_path / "gold").write_text("وہ\tPRON\tO\nگیا\tVERB\tO\n")
    (tmp_path / "tagged").write_text("وہ\tPRON\tO\tPRON\nگیا\tVERB\tO\tAUX\n")
    files = (str(tmp_path / "gold"), str(tmp_path / "tagged"), Reader(("columns",)))
    with pytest.raises(InputError, match="--predicted-column, such as 4"):
        TagComparison(*files, "2", None, False)
    assert TagComparison(*files, "2", "4", False).figures(0)["accuracy"] == 50


def test_a_field_that_was_not_tagged_anew_is_not_scored(tmp_path):
    for name, xpos in (("gold", "PRP"), ("tagged", "NN")):
        (tmp_path / name).write_text(f"1\tوہ\t_\tPRON\t{xpos}\t_\t_\t_\t_\t_\n\n" * 400)
    gold, tagged, reader = str(tmp_path / "gold"), str(tmp_path / "tagged"), Reader(("conllu",))
    with pytest.raises(InputError, match="not tagged anew"):
        TagComparison(gold, tagged, reader, None, None, False)
    assert TagComparison(gold, tagged, reader, None, "upos", False).figures(0)["accuracy"] == 100
    assert TagComparison(gold, gold, reader, None, None, False).figures(0)["accuracy"] == 100


def test_a_tagger_may_be_wrong_everywhere(tmp_path):
    assert figures(tmp_path, "NOUN VERB", "ADJ AUX")["accuracy"] == 0


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ("S-X S-X B-X E-X O", "S-X B-X I-X E-X O"),
        ("U-X U-X B-X L-X O", "U-X B-X I-X L-X O"),
        ("S-X S-X B-X E-X O", "B-X B-X I-X I-X O"),
        ("B B B I O", "B B I I O"),
    ],
)
def test_every_scheme_is_scored_as_entities(tmp_path, gold, predicted):
    entities = figures(tmp_path, gold, predicted)["entities"]["all"]
    assert (entities["gold"], entities["predicted"], entities["f1"]) == (3, 2, 40)
    assert field_for(gold.split()) == "NER"
