"""Where the guard would send a connection. No socket is opened here."""

from ipaddress import ip_address

import pytest

from orgs.outbound import guard, postgres_servers
from truthlock.core.outbound import Guard, OutboundError, Route

PUBLIC = "93.184.216.34"
PROXY = "http://proxy.test:3128"
NAMES = {"kb.test": "10.0.0.5", "db.test": "10.0.0.9", "alias.test": "10.0.0.9", "site.test": PUBLIC}


def lookup(host):
    try:
        return [ip_address(NAMES.get(host, host))]
    except ValueError:
        raise OutboundError("It was not found.") from None


def listing(*entries, **more):
    return Guard(entries, lookup, **more)


@pytest.mark.parametrize(
    ("entry", "host"),
    [("kb.test:5432", "kb.test"), ("10.0.0.0/24:5432", "kb.test"), ("[fd00::/64]:5432", "fd00::5")],
)
def test_an_entry_with_a_port_opens_no_other(entry, host):
    assert listing(entry).route(host, 5432) == Route([NAMES.get(host, host)])
    with pytest.raises(OutboundError, match="with port 22,"):
        listing(entry).route(host, 22)


def test_an_entry_is_for_the_organization_that_it_names(tenant, outsider, settings):
    settings.ALLOWED_PRIVATE_HOSTS = (f"{tenant.slug}=kb.test:80", "*=wiki.test:*")
    with tenant.scope():
        assert guard().allowed_private == ["kb.test:80", "wiki.test:*"]
    with outsider.scope():
        assert guard().allowed_private == ["wiki.test:*"]
    assert guard().allowed_private == ["wiki.test:*"]


@pytest.mark.parametrize("address", ["169.254.169.254", "::ffff:169.254.169.254", "100.100.100.200", "fd00:ec2::254"])
def test_neither_a_network_nor_a_name_opens_a_metadata_address(address):
    wide = Guard(["0.0.0.0/0", "::/0", "kb.test:80"], lambda host: [ip_address(address)])
    for host in ("kb.test", "other.test"):
        with pytest.raises(OutboundError, match="installation's own use"):
            wide.route(host, 80)


@pytest.mark.parametrize(
    ("entry", "host", "own"),
    [
        ("10.0.0.0/24", "10.0.0.9", "db.test"),
        ("10.0.0.0/24:5432", "alias.test", "db.test"),
        ("db.test:*", "db.test", "db.test"),
        ("alias.test:5432", "alias.test", "db.test"),
        ("127.0.0.0/8", "127.0.0.2", "::1"),
        ("10.0.0.0/24", "kb.test", "unknown.test"),
    ],
)
def test_the_installations_own_database_is_not_opened_in_passing(entry, host, own):
    with pytest.raises(OutboundError, match="installation's own use"):
        listing(entry, own_services=[(own, 5432)]).route(host, 5432)


def test_its_other_ports_stay_open_and_the_operator_can_share_it_by_name_and_port():
    own = [("db.test", 5432)]
    assert listing("10.0.0.0/24", own_services=own).route("db.test", 443) == Route(["10.0.0.9"])
    for entry in ("db.test:5432", "10.0.0.9:5432"):
        assert listing(entry, own_services=own).route("db.test", 5432) == Route(["10.0.0.9"])


def test_the_guard_knows_the_installations_services(settings):
    settings.REDIS_URL = "rediss://cache.test/0"
    settings.OUTBOUND_PROXY = PROXY
    settings.AWS_ENDPOINTS = {"s3": "https://store.test", "kms": None}
    assert {("cache.test", 6379), ("proxy.test", 3128), ("store.test", 443)} <= set(guard().own_services)
    assert list(postgres_servers({"host": "a.test,b.test", "port": "6432"})) == [("a.test", 6432), ("b.test", 6432)]
    assert list(postgres_servers({"host": "/run/postgresql"})) == [("localhost", 5432)]


def test_a_proxy_is_given_a_name_only_if_it_is_proved_or_listed():
    proxied = listing("listed.test:80", proxy=PROXY)
    assert proxied.route("site.test", 443, is_https=True) == Route(["site.test"], PROXY)
    assert proxied.route("site.test", 80) == Route([PUBLIC], PROXY)
    assert proxied.route("unknown.test", 443, is_https=True) == Route(["unknown.test"], PROXY)
    assert proxied.route("listed.test", 80) == Route(["listed.test"], PROXY)
    for port, is_https in [(80, False), (443, False), (8443, True)]:
        with pytest.raises(OutboundError, match="only over https on port 443"):
            proxied.route("unknown.test", port, is_https=is_https)


def test_a_private_host_never_goes_to_the_proxy():
    assert listing("kb.test:443", proxy=PROXY).route("kb.test", 443, is_https=True) == Route(["10.0.0.5"])
    with pytest.raises(OutboundError, match="private address"):
        listing(proxy=PROXY).route("kb.test", 443, is_https=True)


def test_a_bare_loopback_entry_leaves_the_installations_own_port_closed():
    bare = listing("127.0.0.1", own_services=[("127.0.0.1", 5432)])
    assert bare.route("127.0.0.1", 8080) == Route(["127.0.0.1"])
    with pytest.raises(OutboundError, match="own use"):
        bare.route("127.0.0.1", 5432)
