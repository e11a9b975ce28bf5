import resource
import signal
import subprocess
import time

import pytest

from tests.helpers import DATA, argv, rows, run_here
from urdutools import InputError, OptionError, Pipeline
from urdutools.corpus.corpus import Corpus
from urdutools.models.file import save_model
from urdutools.pipeline import Job, Plan
from urdutools.stages.segment.options import Segmenting
from urdutools.training.settings import Settings
from urdutools.training.train import train

TRAIN = DATA / "train.tsv"
SINDHI = "هي ڪتاب سٺي آهي ."
GLUED = "ہےاور"


def test_another_language_is_not_respelt(tmp_path):
    model = tmp_path / "sindhi"
    save_model(train(Corpus.of([list(zip(SINDHI.split(), "ABCDE", strict=True))] * 20), Settings()), model)
    assert Pipeline(model)(SINDHI)[0].tokens == SINDHI.split()
    assert Pipeline(["upos", model])(SINDHI)[0].tokens == SINDHI.split()
    assert Job(Plan(models=(model,), segmenting=Segmenting(), segmenter_named=True)).segmenter
    with pytest.raises(OptionError, match="--segmenter"):
        Job(Plan(models=(model,), segmenting=Segmenting(words=(GLUED,))))


def test_listed_words_stay_whole(tmp_path):
    words = tmp_path / "words"
    words.write_text(GLUED)
    assert len(Pipeline("upos")(GLUED)[0].tokens) == 2
    assert len(rows(run_here("tag", "--words", words, stdin=GLUED))) == 1
    segmented = run_here("segment", "--words", words, stdin=run_here("tokenize", stdin=GLUED))
    assert len(rows(run_here("tag", stdin=segmented))) == 1
    assert "need raw text" in run_here("tag", "--words", words, stdin=segmented, status=2)


@pytest.mark.parametrize("flags", ["classes --iterations 3", "segment --field upos"])
def test_a_flag_of_another_task_is_refused(tmp_path, flags):
    assert "does not apply" in run_here("train", "--task", *flags.split(), "-o", tmp_path / "m", TRAIN, status=2)


@pytest.mark.parametrize(("flags", "told"), [((), False), (("--features", "other-tags"), True)])
def test_train_tells_of_non_commercial_tables(tmp_path, flags, told):
    done = subprocess.run(argv("train", *flags, "-o", tmp_path / "m", TRAIN), capture_output=True, check=True)
    assert (b"not for commercial use" in done.stderr) == told


def test_a_crf_that_is_cut_short_is_not_read(toy, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # The limit would cut a compiled module short too.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for size in range(4096, 20_000, 4096):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            with pytest.raises(InputError, match="no room"):
                train(toy, Settings(iterations=2))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_training_stops_at_once_and_leaves_nothing(tmp_path, number):
    command = argv("train", "--iterations", 1, "--from", "columns", "-o", tmp_path / "m")
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as p:
        try:
            # More than a pipe holds, so that the write ends only when the command has started.
            p.stdin.write("".join(f"w{n % 9}\tT{n % 900}\n" + "\n" * (n % 20 == 0) for n in range(20_000)).encode())
            p.stdin.close()
            time.sleep(1.5)
            p.send_signal(number)
            assert p.wait(3) == -number
        finally:
            p.kill()
    assert not list(tmp_path.iterdir())
