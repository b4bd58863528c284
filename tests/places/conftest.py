import pytest

from tests.interfaces.cli.conftest import truthlock  # noqa: F401
from tests.places.kit import apply_starter


@pytest.fixture
def town(server):
    from tests.places.town import Town

    server.answer = Town()
    return server.answer


@pytest.fixture
def office(newcomer, server, town):
    """An organization with the `property` starter, in the invented town."""
    apply_starter(newcomer, server.url)
    return newcomer
