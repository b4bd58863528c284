"""The home folder and its secret key. Loading the settings makes neither, so a mistyped home leaves nothing behind."""

from django.conf import settings

from truthlock.core.errors import NotFoundError
from truthlock.core.files import write_once
from truthlock.environment import SECRET_KEY_FILE, unusable_home


def make_home() -> None:
    """Call it before anything is encrypted or signed with the secret key."""
    try:
        settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not settings.ENVIRONMENT.secret_key:
            path = settings.HOME / SECRET_KEY_FILE
            write_once(path, settings.SECRET_KEY.encode())
            settings.SECRET_KEY = path.read_text().strip()  # Of commands that start at once, the first one's is kept.
    except OSError as error:
        raise unusable_home(settings.HOME, error) from None


def require_secret_key() -> None:
    """Raise NotFoundError if this process only made its key up, so that it opens nothing that is stored."""
    path = settings.HOME / SECRET_KEY_FILE
    if not settings.ENVIRONMENT.secret_key and not path.is_file():
        raise NotFoundError(
            f"There is no secret key in {path}. Set TRUTHLOCK_SECRET_KEY as the server has it, or put the file back. "
            "If it is lost, `truthlock serve` makes a new one."
        )
