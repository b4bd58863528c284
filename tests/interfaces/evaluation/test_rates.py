import pytest

from interfaces.evaluation.rates import chance_of_split, mean_of, share


@pytest.mark.parametrize(
    ("hits", "count", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)]
)
def test_intervals_match_newcombes_worked_examples(hits, count, low, high):
    rate = share(number < hits for number in range(count))
    assert (rate.low, rate.high) == pytest.approx((low, high), abs=1e-4)


def test_the_mean_of_two_shares_matches_newcombes_interval_for_a_difference():
    # 56/70 - 48/80 lies between 0.0524 and 0.3339, and the mean of 56/70 and 32/80 is half of one more than that.
    rate = mean_of(share(number < 56 for number in range(70)), share(number < 32 for number in range(80)))
    assert (2 * rate.low - 1, 2 * rate.high - 1) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_a_share_of_nothing_is_not_zero():
    assert share([]) is None


def test_the_chance_of_a_split():
    assert [chance_of_split(*split) for split in [(0, 0), (3, 3), (0, 5), (9, 1)]] == [1, 1, 2 / 32, 22 / 1024]
