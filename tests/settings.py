"""The product's settings, on a scratch home folder and with stand-ins for the two models.

With TRUTHLOCK_TEST_DATABASE=postgres, the tests run on real PostgreSQL and S3 servers and a KMS emulator.
"""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("TRUTHLOCK_") and "_TEST_" not in name]:
    del os.environ[_name]  # The shell may be set up for a real installation.
os.environ["TRUTHLOCK_HOME"] = tempfile.mkdtemp(prefix="truthlock-tests-")
os.environ["TRUTHLOCK_ALLOWED_PRIVATE_HOSTS"] = "127.0.0.1"
os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp(prefix="truthlock-config-")  # A backup keeps its passphrase there.
atexit.register(shutil.rmtree, os.environ["XDG_CONFIG_HOME"], ignore_errors=True)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
atexit.register(shutil.rmtree, os.environ["TRUTHLOCK_HOME"], ignore_errors=True)

from truthlock.settings import *  # noqa: E402, F403
from truthlock.settings import ALLOWED_HOSTS, DATABASES, SECRET_KEY, databases  # noqa: E402

ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]  # Django's test client is also used outside pytest.
WHITENOISE_AUTOREFRESH = True  # Or each new test client would index every static file.
WIRING = "tests.wiring"

_options = DATABASES["default"]["OPTIONS"]
_options["init_command"] = _options["init_command"].replace("synchronous=FULL", "synchronous=OFF")

SUBPROCESS_ENVIRON = {}
"""What a command in another process needs, beside this one's environment, to reach the same installation."""

if os.environ.get("TRUTHLOCK_TEST_DATABASE") == "postgres":
    from tests.stack.production import AWS_ENVIRON, Services

    _services = Services().__enter__()
    atexit.register(_services.close)
    _environ = _services.new_environ()
    os.environ |= AWS_ENVIRON
    DATABASES = {"default": databases.postgres(_environ["TRUTHLOCK_DATABASE_URL"], connections=40)}
    S3_BUCKET = _environ["TRUTHLOCK_S3_BUCKET"]
    SIGNER = "kms"
    AWS_ENDPOINTS = {"s3": _services.minio.url, "kms": _services.moto.url}
    SUBPROCESS_ENVIRON = _environ | {
        "TRUTHLOCK_ALLOWED_PRIVATE_HOSTS": "*=127.0.0.1:*",
        "TRUTHLOCK_REDIS_URL": "",
        "TRUTHLOCK_SECRET_KEY": SECRET_KEY,
        "TRUTHLOCK_PUBLIC_URL": "http://127.0.0.1:8000",
    }
