"""Cells from the lines that a page draws."""

from itertools import pairwise

import pytest

from connectors.reading.pdf.lattice import find_tables
from connectors.reading.pdf.marks import Box


def horizontal(y, left=0, right=200):
    return Box(left, y, right, y)


def vertical(x, top=0, bottom=40):
    return Box(x, top, x, bottom)


def ruled(xs, ys):
    return [horizontal(y, xs[0], xs[-1]) for y in ys] + [vertical(x, ys[0], ys[-1]) for x in xs]


def cells(xs, ys):
    return [Box(left, top, right, bottom) for left, right in pairwise(xs) for top, bottom in pairwise(ys)]


XS = (0, 100, 200)
YS = (0, 20, 40)


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param(ruled(XS, YS), id="every line"),
        pytest.param([horizontal(20), vertical(100)], id="no outer border"),
        pytest.param([*ruled(XS, (0, 40)), horizontal(19, right=99), horizontal(21, left=101)], id="a line in pieces"),
        pytest.param([*ruled(XS, (0, 40)), horizontal(20, left=2, right=198)], id="a line that stops short"),
        pytest.param([*ruled(XS, (0, 40)), Box(0, 19, 200, 21)], id="a thick line"),
    ],
)
def test_a_table_has_the_same_cells_however_it_is_drawn(rules):
    assert find_tables(rules) == [cells(XS, YS)]


def test_a_cell_is_merged_where_a_line_is_missing():
    [table] = find_tables([*ruled((0, 200), YS), vertical(100, top=20)])
    assert table == [Box(0, 0, 200, 20), Box(0, 20, 100, 40), Box(100, 20, 200, 40)]


def test_tables_that_do_not_touch_come_apart_and_from_the_top_down():
    lower = ((10, 50, 90), (100, 120))
    upper = ((300, 350, 400), (0, 20))
    assert find_tables(ruled(*lower) + ruled(*upper)) == [cells(*upper), cells(*lower)]


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param([], id="no lines"),
        pytest.param([horizontal(y) for y in YS], id="parallel lines"),
        pytest.param(ruled((0, 200), (0, 40)), id="one box"),
        pytest.param(ruled(XS, range(0, 2000, 5)), id="too many lines"),
        pytest.param(ruled(range(0, 350, 5), range(0, 350, 5)), id="too many crossings"),
    ],
)
def test_what_is_not_a_table(rules):
    assert find_tables(rules) == []
