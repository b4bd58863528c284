"""A restore brings back no record that a list at hand says was erased."""

import shutil
from unittest import mock

import pytest

from attestations import signing
from orgs.roles import COMMAND_LINE
from tests.interfaces.operations.test_backups import contents
from tests.released.homes import moved_into
from tests.tenants import CHARGE

pytestmark = pytest.mark.slow

PRIVATE = "Mrs Zyxworth owns 3 chillers."


def private_record(plant):
    return plant.verify(PRIVATE, documents=[{"text": PRIVATE}])


def erase(plant, record):
    plant.post(f"verifications/{record['id']}/erase")


def assert_is_erased(plant, record, home):
    standing = plant.standing(record)
    assert (bool(standing["erased_at"]), standing["response"]) == (True, None)
    assert b"yxworth" not in contents(home)


@pytest.mark.parametrize("place", ["old home", "old home's files", "own files", "later backup", "option", "nowhere"])
def test_a_later_erasure_is_made_again(truthlock, new_home, newcomer, backup, tmp_path, place):
    with new_home("first") as first:
        newcomer.apply([{"id": "manual", "text": CHARGE}], hierarchy={"request_documents": {}})
        erased = private_record(newcomer)
        kept = newcomer.verify(CHARGE)
        truthlock("backup", backup)
        erase(newcomer, erased)
        used = {"later backup": backup.with_name("tuesday"), "option": tmp_path / "elsewhere"}.get(place, first)
        if used != first:
            truthlock("backup", used)
    if place in ("old home's files", "own files"):
        (first / "truthlock.sqlite3").unlink()
    elif place != "old home":
        shutil.rmtree(first)
    with new_home("first" if place == "own files" else "second") as target:
        code, output, _ = truthlock("restore", backup, *["--erasures", used] * (place == "option"))
    with moved_into(target):
        assert (code, newcomer.standing(kept)["response"]) == (0, CHARGE)
        if place == "nowhere":
            assert f"No later erasure is listed in {backup}, {target}" in output
            assert "restore into an empty installation again" in output
            assert newcomer.standing(erased)["response"] == PRIVATE
        else:
            assert f"Records erased again: 1, by the lists in {used}." in output
            assert_is_erased(newcomer, erased, target)
            assert newcomer.check(newcomer.export(newcomer.standing(erased))).manifest.withheld == "everything"


def test_a_given_list_erases_what_was_held_or_unfinished_though_no_key_signed(truthlock, plant, home, backup, new_home):
    held = private_record(plant)
    queued = plant.post("verifications", {"response": PRIVATE})
    plant.call("PUT", f"verifications/{held['id']}/legal-hold")
    with plant.scope():
        signing.retire(actor=COMMAND_LINE)
        truthlock("backup", backup)
        signing.rotate(actor=COMMAND_LINE)
    plant.call("DELETE", f"verifications/{held['id']}/legal-hold")
    plant.work("verify")
    for record in held, queued:
        erase(plant, record)
    with new_home() as target:
        code, _, errors = truthlock("restore", backup)
        assert (code, (target / "orgs").exists()) == (1, False)
        assert f"{held['id']} is under a legal hold" in errors
        assert f"--erasures {home}" in errors
        assert "Records erased again: 2" in truthlock("restore", backup, "--erasures", home)[1]
        plant.work("verify", "purge")
        for record in held, queued:
            assert_is_erased(plant, record, target)
        assert {key["status"] for key in plant.jwks()["keys"]} == {"retired"}


def test_a_backup_made_before_the_purge_lists_the_erasure_and_lacks_its_text(truthlock, plant, backup):
    record = private_record(plant)
    with mock.patch("attestations.records.erasure._purge"):
        erase(plant, record)
    assert truthlock("backup", backup)[0] == 0
    assert [path.name for path in backup.glob("orgs/*/erasures/*")] == [record["id"]]
    assert b"yxworth" not in contents(backup)


def test_a_given_folder_with_no_list_stops_the_restore(truthlock, plant, home, new_home, tmp_path):
    with new_home():
        assert f"{tmp_path} has no list of erasures" in truthlock("restore", home, "--erasures", tmp_path)[2]


@pytest.mark.parametrize("restored_from", ["home", "backup"])
def test_what_a_copy_next_door_erased_is_named_and_kept(truthlock, plant, home, backup, new_home, restored_from):
    record = private_record(plant)
    plant.call("PUT", f"verifications/{record['id']}/legal-hold")
    truthlock("backup", backup)
    with new_home("staging") as staging:
        truthlock("restore", backup)
        plant.call("DELETE", f"verifications/{record['id']}/legal-hold")
        erase(plant, record)
        truthlock("backup", backup.with_name("staging"))
    source, neighbour = (home, staging) if restored_from == "home" else (backup, backup.with_name("staging"))
    with new_home():
        code, _, errors = truthlock("restore", source)
        assert (code, f"{neighbour} lists other erasures" in errors) == (0, True)
        standing = plant.standing(record)
        assert (standing["response"], standing["legal_hold"]) == (PRIVATE, True)
