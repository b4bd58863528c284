import pytest

from tests.places.kit import graded, place_of


def check_place(tenant, place):
    record = graded(tenant, place.true, place.false)
    true, false = record["claims"]
    assert true["grade"] in ("verified", "supported"), true["explanation"]
    assert false["grade"] in ("contradicted", "unconfirmed"), false["explanation"]
    displacement = place_of(tenant, true)["displacement"]
    assert displacement["result"] != "geometry_unavailable", displacement["note"]
    tenant.check(tenant.export(record))


@pytest.mark.parametrize("kind", ["fema_flood", "national_register", "epa_sites"])
def test_the_geocoder_and_the_layer_pass_a_true_claim_and_not_its_opposite(services, newcomer, kind):
    services.apply_maps(newcomer)
    check_place(newcomer, services.places[kind])
