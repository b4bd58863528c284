from datetime import date

import pytest
from django.test import override_settings

from connectors.outside.scholarly import nist
from tests.connectors.outside.kit import examples, refusal, search
from tests.connectors.outside.rigs import playing, recording
from tests.connectors.outside.stand_ins import TABLE
from tests.shared import needs_shared


@pytest.mark.parametrize(
    ("claim", "sentences"),
    [
        ("The electron's mass in u is tiny.", "The electron mass in u is 5.485799090441 × 10^-4 u. Its standard unc"),
        ("the magnetic moment of the electron", "The electron magnetic moment is -9.2847646917 × 10^-24 J/T. Its"),
        ("the speed of light", "The speed of light in vacuum is 299792458 m/s. This value is exact."),
        ("Planck's constant", "The Planck constant is 6.62607015 × 10^-34 J/Hz, or 6.62607015 × 10^-34 J s. This"),
        (
            "the reduced Planck constant",
            "The reduced Planck constant is 1.054571817 × 10^-34 J s. This value is exact, and",
        ),
    ],
)
def test_the_constant_that_a_claim_names_is_stated_and_no_shorter_namesake(claim, sentences):
    (constant,) = nist.named(claim, nist.parse(TABLE.encode())[1])
    assert constant.sentences.startswith(sentences)


def test_the_table_is_fetched_once_and_the_claim_is_not_sent(org, server):
    config = playing("nist_constants", server)
    assert search(config, "the electron mass") == search(config, "the electron mass") != []
    assert [request.path for request in server.requests] == ["/"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_operator_keeps_a_copy_as_windows_saves_it(org, tmp_path, encoding):
    (tmp_path / "table.txt").write_text(TABLE, encoding, newline="\r\n")
    config = examples()["nist_constants"] | {"path": "table.txt"}
    assert "no such file" in refusal(config)
    with override_settings(CONNECTOR_FOLDERS=(tmp_path,)):
        assert "9.1093837139" in search(config, "the electron mass")[0].passage.text


@pytest.mark.parametrize(
    "table", [TABLE[:-40], TABLE.replace("electron mass  ", "electron mass")], ids=["cut", "shifted"]
)
def test_a_row_that_is_not_whole_fails_the_table(org, server, table):
    assert "is not in NIST's columns" in refusal(
        playing("nist_constants", server, lambda request: (200, table.encode()))
    )


@needs_shared
def test_each_recorded_constant_is_found_by_its_own_name():
    year, constants = nist.parse(recording("nist-codata/allascii-2022.txt"))
    assert (year, len(constants)) == ("2022", 355)
    assert all(constant in nist.named(f"The {constant.name} is known.", constants) for constant in constants[::12])


@pytest.mark.parametrize(("year", "currency"), [("2014", "superseded"), ("2018", "superseded"), ("2022", "in_force")])
def test_an_older_adjustment_is_superseded(org, server, year, currency):
    config = playing("nist_constants", server, lambda request: (200, TABLE.replace("2022", year).encode()))
    assert search(config, "the electron mass")[0].stamp.currency(date(2025, 1, 1)) == currency
