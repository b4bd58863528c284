"""Word 97-2003 documents into blocks. LibreOffice saves them as DOCX, which is then read."""

import os
import shutil
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from connectors.reading import docx
from connectors.reading.blocks import Block, Options
from connectors.reading.doc_checks import check_doc
from connectors.reading.errors import Fault, UnreadableFileError, damaged

TIMEOUT = 120
"""Seconds."""

_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
_SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
  <item oor:path="/org.openoffice.Office.Common/Security/Scripting">
    <prop oor:name="DisableMacrosExecution"><value>true</value></prop>
    <prop oor:name="MacroSecurityLevel"><value>3</value></prop>
    <prop oor:name="DisableActiveContent"><value>true</value></prop>
    <prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
  </item>
  {providers}
</oor:items>
"""
_NETWORK_PROVIDERS = ("3", "4", "4a", "6", "12", "12a", "12b", "43", "999")
"""LibreOffice's numbers for HTTP, WebDAV, FTP, CMIS and GIO. It fetches a linked picture whatever the settings above
say, so these are given a scheme that no address has."""
_PROVIDER_OFF = """
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData">
  <node oor:name="Provider{number}" oor:op="replace">
    <prop oor:name="ServiceName"><value></value></prop>
    <prop oor:name="URLTemplate"><value>unused</value></prop>
    <prop oor:name="Arguments"><value></value></prop>
  </node>
</item>
"""


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def read_blocks(data: bytes, options: Options) -> list[Block]:
    check_doc(data)
    if not (program := find_libreoffice()):
        raise UnreadableFileError(
            Fault.UNSUPPORTED,
            "Word 97-2003 documents (DOC) are read with LibreOffice; install it on the server, or save it as DOCX.",
        )
    with TemporaryDirectory(prefix="truthlock-") as folder:
        converted = _as_docx(program, data, Path(folder))
    return docx.read_blocks(converted, options)


def _as_docx(program: str, data: bytes, folder: Path) -> bytes:
    source = folder / "document.doc"
    profile = folder / "profile"
    source.write_bytes(data)
    (profile / "user").mkdir(parents=True)
    providers = "".join(_PROVIDER_OFF.format(number=number) for number in _NETWORK_PROVIDERS)
    (profile / "user" / "registrymodifications.xcu").write_text(_SETTINGS.format(providers=providers))
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    _run([*command, "--convert-to", "docx:MS Word 2007 XML", "--outdir", str(folder), str(source)], folder)
    result = source.with_suffix(".docx")
    if not result.is_file():
        raise UnreadableFileError(
            Fault.DAMAGED, "LibreOffice could not open the DOC file: it is damaged, or Writer is not installed."
        )
    return result.read_bytes()


def _run(command: list[str], folder: Path) -> None:
    # The server's own environment holds its secrets.
    environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(folder), "TMPDIR": str(folder)}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            if process.wait(TIMEOUT):
                raise damaged("DOC")
        except subprocess.TimeoutExpired as error:
            message = f"LibreOffice did not convert the DOC file in {TIMEOUT} seconds; save it as DOCX."
            raise UnreadableFileError(Fault.TOO_LARGE, message) from error
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)  # The program is only a launcher, and its child does the work.
