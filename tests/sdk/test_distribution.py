import subprocess
import sys

from tests.sdk.building import unpacked_wheel

PROGRAM = """
import sys
sys.modules.update(truthlock=None, django=None)
import truthlock_client as client
assert client.__file__.startswith(sys.argv[1])
truthlock = client.TruthLock(sys.argv[2], sys.argv[3])
print(client.check_receipt(truthlock.issue_receipt("Hello"), "Hello", truthlock.trust(sys.argv[4])).type)
"""


def test_the_wheel_checks_a_receipt_with_nothing_of_the_server(tmp_path, site, tenant):
    wheel = unpacked_wheel(tmp_path)
    assert {path.name.partition("-")[0] for path in wheel.iterdir()} == {"truthlock_client"}
    assert (wheel / "truthlock_client" / "py.typed").exists()
    command = [sys.executable, "-c", PROGRAM, wheel, site, tenant.key(), tenant.slug]
    done = subprocess.run(command, cwd=wheel, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "truthlock.receipt\n")
