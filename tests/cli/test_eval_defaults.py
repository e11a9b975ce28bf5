import json

from tests.helpers import run_here


def test_the_models_field_is_scored_in_conllu(tmp_path):
    gold = tmp_path / "gold.conllu"
    saved = "1\tوہ\t_\tPRON\tPRP\t_\t_\t_\t_\t_\n2\tگھر\t_\tNOUN\tNN\t_\t_\t_\t_\t_\n\n"
    gold.write_text(saved, "utf-8")
    report = run_here("eval", "--json", "-m", "cle", gold, "-", stdin=saved.replace("NN", "NNP"))
    assert json.loads(report)["accuracy"] == 50


def test_a_prediction_in_another_encoding_names_the_flag(tmp_path):
    for name, encoding in (("gold", "cp1256"), ("predicted", "utf-8")):
        (tmp_path / name).write_text("کتاب\tNOUN\nپر\tADP\n", encoding)
    assert "--predicted-encoding" in run_here(
        "eval", "--encoding", "cp1256", "gold", "predicted", cwd=tmp_path, status=1
    )


def test_a_stray_dash_does_not_hide_the_entities(tmp_path):
    gold = tmp_path / "gold.tsv"
    gold.write_text("علی\tB-PER\nنے\t-\nکہا\tO\n", "utf-8")
    assert json.loads(run_here("eval", "--json", gold, gold))["entities"]["all"]["gold"] == 1
