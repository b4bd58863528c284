from datetime import date

import pytest

from hierarchies.spec import Source
from interfaces.evaluation.questions import moment_of
from truthlock.core.days import read_day


@pytest.mark.parametrize(
    "written", ["2025-03-01", "2025/03/01", "01.03.2025", "1 March 2025", "Mar 1, 2025", " 2025-03-01 00:00:00"]
)
def test_every_file_takes_the_same_spellings(written):
    source = Source.model_validate({"id": "a", "connector": "b", "effective": written})
    assert source.effective == moment_of(written).date() == date(2025, 3, 1)


@pytest.mark.parametrize(
    ("written", "cause"), [("01/03/2025", "month first"), (45717, "not a date"), ("2025-02-30", "not a date")]
)
def test_what_is_no_certain_day_is_refused(written, cause):
    with pytest.raises(ValueError, match=cause):
        read_day(written)
