"""The only files of the server that a connector may read: those in the folders that the operator lists."""

from pathlib import Path

from django.conf import settings

from connectors.base import ConnectorUnavailableError
from orgs.organizations import current_org
from truthlock.core.grants import OWN_FOLDER, granted, is_hidden


def permitted_file(name: str) -> Path:
    """Find a file, by a whole path or one within a folder. In a folder's own path, `{org}` stands for the slug."""
    slug = current_org().slug
    home = settings.HOME.resolve()
    for listed in granted(settings.CONNECTOR_FOLDERS, slug):
        try:
            folder = Path(listed.replace(OWN_FOLDER, slug)).resolve()
            path = (folder / name).resolve()
            if not is_hidden(path.relative_to(folder)) and not path.is_relative_to(home) and path.is_file():
                return path
        except (OSError, RuntimeError, ValueError):  # No access, a loop of links, or no path within the folder.
            continue
    # One message for every case, so that it tells nothing of what lies outside.
    raise ConnectorUnavailableError("There is no such file in the folders that TRUTHLOCK_CONNECTOR_FOLDERS lists.")
