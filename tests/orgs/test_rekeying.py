"""What a new secret key does to stored credentials."""

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import TOTP
from allauth.mfa.utils import decrypt

from interfaces.cli.web_process import follow_secret_key
from orgs.models import Person
from orgs.rekeying import rekey
from orgs.roles import COMMAND_LINE
from orgs.secrets import reveal, set_secrets
from truthlock.core.errors import UnavailableError
from truthlock.environment import Environment

OLD = "old-key-of-this-test-" * 2
NEW = "new-key-of-this-test-" * 2


@pytest.fixture
def stored(tenant, settings):
    """A credential that was stored with OLD, in an installation that has NEW. Other tests' rows open with neither."""
    with tenant.scope():
        settings.SECRET_KEY = OLD
        set_secrets({"TOKEN": "hush"}, actor=COMMAND_LINE)
        factor = TOTP.activate(Person.objects.create(email=f"{tenant.slug}@rekey.example"), "SEED").instance
        settings.SECRET_KEY = NEW
        yield factor


def test_an_earlier_key_opens_credentials_and_can_be_dropped_after_a_start(stored, settings):
    settings.EARLIER_SECRET_KEYS = (OLD,)
    assert reveal("${TOKEN}") == "hush"
    assert rekey().moved >= 2
    assert rekey().moved == 0
    settings.EARLIER_SECRET_KEYS = ()
    assert reveal("${TOKEN}") == "hush"
    assert decrypt(Authenticator.objects.get(pk=stored.pk).data["secret"]) == "SEED"


def test_a_missing_key_is_reported_and_loses_nothing(stored, settings, capsys):
    follow_secret_key()
    assert "TRUTHLOCK_EARLIER_SECRET_KEYS" in capsys.readouterr().err
    with pytest.raises(UnavailableError, match="TOKEN was stored with another secret key"):
        reveal("${TOKEN}")
    settings.EARLIER_SECRET_KEYS = (OLD,)
    assert reveal("${TOKEN}") == "hush"


def test_the_key_that_the_home_folder_made_counts_as_an_earlier_one(tmp_path):
    (tmp_path / "secret-key").write_text(OLD)
    given = {"TRUTHLOCK_HOME": str(tmp_path), "TRUTHLOCK_SECRET_KEY": NEW, "TRUTHLOCK_EARLIER_SECRET_KEYS": "One, Two"}
    assert Environment.read(given).former_keys() == ("One", "Two", OLD)
