import pytest

from urdutools.learning import merged_flags
from urdutools.training.options import Flag


def test_learners_share_a_flag_only_if_they_state_it_alike():
    rate = {"rate": Flag("the step", 0.1, float)}
    assert merged_flags({"first": rate, "second": dict(rate)}) == rate
    with pytest.raises(ValueError, match="second states the flag rate"):
        merged_flags({"first": rate, "second": {"rate": Flag("the step", 1, int)}})
