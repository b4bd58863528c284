"""An email into blocks: its subject as a heading, who sent it and when, and the sender's own words."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import errors, message_from_bytes, policy
from email.message import EmailMessage
from typing import Any, cast

from connectors.reading.blocks import Block, Heading, Options, Row, SectionEnd
from connectors.reading.characters import one_line
from connectors.reading.decoding import decode, decode_with_guess
from connectors.reading.eml_quotes import own_html_blocks, own_text_blocks
from connectors.reading.errors import Fault, UnreadableFileError, damaged, encrypted, parsing
from connectors.reading.notices import NoticeKind, Notices

_BODIES = ("text/html", "text/plain")
"""HTML first: it is what the recipient saw, and it has the tables."""
_SEALED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
_SIGNATURES = {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
_BROKEN = (
    errors.StartBoundaryNotFoundDefect,
    errors.CloseBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
    errors.InvalidBase64CharactersDefect,
    errors.MissingHeaderBodySeparatorDefect,
)
_SOFT_BREAK = re.compile(r"(?<!^--) \n(?![>\n])", re.M)
_LONGEST_NAME = 80
_LONGEST_HEADER = 20_000  # The standard library's cost grows faster than a header's length.
_SHOWN = ("From", "To", "Cc", "Date")
_OUTERMOST = -1  # No heading in the body ends the subject's section.


class _Policy(policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        if len(value) > _LONGEST_HEADER:
            raise UnreadableFileError(Fault.TOO_LARGE, f"A header of the email is over {_LONGEST_HEADER:,} characters.")
        return super().header_fetch_parse(name, value)


def read_blocks(data: bytes, options: Options) -> list[Block]:
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # An editor saved it again.
        data = decode(data).encode()
    with parsing("EML"):
        message = cast(EmailMessage, message_from_bytes(data.lstrip(), policy=_Policy()))
        if not any(name in message for name in ("From", "Subject")):
            raise UnreadableFileError(Fault.DAMAGED, "The file has no sender or subject, so it is not an email.")
        blocks = list(_envelope(message, options.notices))
        for part in _bodies(message, options.notices):
            text = _text(part, options.notices)
            read = own_html_blocks if part.get_content_type() == "text/html" else own_text_blocks
            blocks += [SectionEnd(0), *read(text, options)]
    return blocks


def _envelope(message: EmailMessage, notices: Notices) -> Iterator[Block]:
    yield Heading(_header(message, "Subject", notices), _OUTERMOST)
    fields = {name: text for name in _SHOWN if (text := _header(message, name, notices))}
    if fields:
        yield Row(tuple(fields.values()), tuple(fields))


def _header(message: EmailMessage, name: str, notices: Notices) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    if raw.isascii() and name != "Date":
        return str(message.get(name, ""))
    # A date stays as typed. Bytes beyond ASCII name no encoding, and the parser would replace them.
    return _guessed(raw.encode("utf-8", "surrogateescape"), notices)


def _bodies(part: EmailMessage, notices: Notices) -> Iterator[EmailMessage]:
    """Yield the parts that a mail program shows as the message, and report the others."""
    media_type = part.get_content_type()
    if any(isinstance(defect, _BROKEN) for defect in part.defects):
        raise damaged("EML")
    if media_type in _SEALED:
        if part.get_param("smime-type") == "signed-data":
            raise UnreadableFileError(
                Fault.UNSUPPORTED, "The email is wrapped in an S/MIME signature; save it as text."
            )
        raise encrypted()
    if part.get_content_maintype() == "multipart":
        children = cast(list[EmailMessage], list(part.iter_parts()))
        if media_type == "multipart/alternative" and children:
            children = [max(children, key=_rank)]
        for child in children:
            yield from _bodies(child, notices)
    elif media_type in _BODIES and not part.is_attachment() and not part.get_filename():
        yield part
    elif media_type not in _SIGNATURES:
        name = one_line(part.get_filename() or media_type)[:_LONGEST_NAME]
        notices.add(NoticeKind.UNREAD, detail=f"the attachment “{name}”")


def _rank(alternative: EmailMessage) -> tuple[bool, ...]:
    filled = {part.get_content_type() for part in alternative.walk() if str(part.get_payload()).strip()}
    return tuple(media_type in filled for media_type in _BODIES)


def _text(part: EmailMessage, notices: Notices) -> str:
    data = cast(bytes, part.get_payload(decode=True))
    if any(isinstance(defect, _BROKEN) for defect in part.defects):  # Decoding finds more of them.
        raise damaged("EML")
    text = re.sub(r"\r\n?", "\n", _decoded(data, part.get_content_charset("utf-8"), notices))
    if "-----BEGIN PGP MESSAGE-----" in text:
        raise encrypted()
    if str(part.get_param("format")).lower() == "flowed":
        return _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return text


def _decoded(data: bytes, charset: str, notices: Notices) -> str:
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(charset).name
        if name not in {"ascii", "iso8859-1"}:
            return data.decode(name)
        with suppress(UnicodeError):  # Mail programs give these two labels to UTF-8 and Windows-1252 as well.
            return data.decode()
        if name == "iso8859-1":
            return data.decode("cp1252")
    return _guessed(data, notices)


def _guessed(data: bytes, notices: Notices) -> str:
    text, guessed_encoding = decode_with_guess(data)
    if guessed_encoding:
        notices.add(NoticeKind.ENCODING)
    return text
