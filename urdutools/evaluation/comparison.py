"""Scores files of predicted tags or tokens against a gold file, as urdu-eval does."""

from urdutools.evaluation import scores
from urdutools.evaluation.checks import check_gold, check_not_copied, check_predicted
from urdutools.evaluation.scores import Figures
from urdutools.evaluation.tagged import Names, Tagged, check_aligned
from urdutools.formats.reader import Reader
from urdutools.models.model import Model


def compare_tokens(gold: str, predicted: str, reader: Reader) -> Figures:
    """For two files that cut one text in different ways."""
    names = Names()
    gold_words = names.read_words(gold, reader)
    predicted_words = names.read_words(predicted, reader)
    return scores.segmentation_scores(gold_words, predicted_words, names, tagged=False)


class TagComparison:
    """Two tagged files. With `align` their tokens may differ, and then `figures` is all that can be asked.

    In CoNLL-U, `field` is scored where no column is named.
    """

    def __init__(
        self,
        gold: str,
        predicted: str,
        reader: Reader,
        column: str | None,
        predicted_column: str | None,
        align: bool,
        field: str | None = None,
    ) -> None:
        self._reader = reader
        self._predicted_column = predicted_column or column
        self._has_own_column = predicted_column is not None
        self._align = align
        self._field = field
        self._names = Names()
        self._gold = self._names.read(gold, column, reader, field)
        self._predicted = self._read_predicted(predicted)
        if not align:
            check_aligned(self._gold, self._predicted, self._names)
        check_gold(self._gold, self._names)
        check_predicted(self._gold, self._predicted, self._names)

    def _read_predicted(self, path: str) -> Tagged:
        predicted = self._names.read(path, self._predicted_column, self._reader, self._field)
        if not self._has_own_column:
            check_not_copied(self._gold, predicted)
        return predicted

    def figures(self, seed: int) -> Figures:
        if self._align:
            return scores.segmentation_scores(self._gold, self._predicted, self._names, tagged=True)
        return scores.tag_scores(self._gold, self._predicted, self._names, seed)

    def by_word(self, training: Model) -> Figures:
        return scores.word_scores(self._gold, self._predicted, self._names, training)

    def against(self, path: str, seed: int) -> Figures:
        """The difference from another system's file."""
        other = self._read_predicted(path)
        check_aligned(self._gold, other, self._names)
        check_predicted(self._gold, other, self._names)
        return scores.comparison(self._gold, self._predicted, other, seed)

    def mistakes(self, most: int) -> list[Figures]:
        return scores.mistakes(self._gold, self._predicted, self._names, most)
