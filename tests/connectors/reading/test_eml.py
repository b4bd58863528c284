from email.message import EmailMessage

import pytest

from connectors.reading.notices import NoticeKind
from tests.connectors.reading.files import notices, passages, refusal, texts

OWN = "The fee is now £12."
OLD = "The fee is £10."
ATTRIBUTION = "On Mon, 3 Mar 2025 at 09:00, Bo <bo@example.com> wrote:"


def mail(text, html=None, **options):
    message = EmailMessage()
    message["From"] = "Zoë <zoe@example.com>"
    message["Subject"] = "Re: Fees"
    message["Date"] = "Tue, 04 Mar 2025 10:00:00 +0000"
    message.set_content(text, **options)
    if html:
        message.add_alternative(html, subtype="html")
    return message


def body(message):
    return texts("a.eml", bytes(message))[1:]


@pytest.mark.parametrize("options", [{}, {"cte": "base64"}, {"charset": "iso-8859-1", "cte": "quoted-printable"}])
def test_the_subject_heads_the_sender_the_date_and_the_body(options):
    envelope, text = passages("a.eml", bytes(mail(OWN, **options)))
    assert envelope.table_header == ("From", "Date")
    assert envelope.text == "Zoë <zoe@example.com> | Tue, 04 Mar 2025 10:00:00 +0000"
    assert (text.headings, text.text) == (("Re: Fees",), OWN)


def test_only_one_alternative_is_read():
    assert body(mail("Plain.", f"<p>{OWN}<p hidden>{OLD}")) == [OWN]


@pytest.mark.parametrize(
    "message",
    [
        mail(f"{OWN}\n\n{ATTRIBUTION}\n> {OLD}"),
        mail(f"{ATTRIBUTION}\n> {OLD}\n\n{OWN}"),
        mail(f"{OWN}\n\n{ATTRIBUTION.replace(' wrote', chr(10) + 'wrote')}\n\n> {OLD}"),
        mail(f"{OWN}\n\n{ATTRIBUTION}\n{OLD}"),
        mail(f"{OWN}\n\n-----Original Message-----\n{OLD}"),
        mail(f"{OWN}\n\nVon: Bo\nGesendet: Montag\nAn: Zoë\n\n{OLD}"),
        mail("x", f'<p>{OWN}<div class="gmail_quote"><div>{ATTRIBUTION}</div>{OLD}</div>'),
        mail("x", f'<div>{ATTRIBUTION}</div><blockquote type="cite">{OLD}</blockquote><p>{OWN}'),
        mail("x", f"<p>{OWN}<hr><p><b>From:</b> Bo<br><b>Sent:</b> Monday<br><b>To:</b> Zoë<p>{OLD}"),
    ],
)
def test_an_earlier_message_is_left_out(message):
    assert body(message) == [OWN]
    assert notices("a.eml", bytes(message)) == [(None, f"{NoticeKind.QUOTED}.")]


@pytest.mark.parametrize("text", ["> 50 mg is too much.", "From: Oslo\nTo: Rome"])
def test_what_only_looks_like_a_quote_is_read(text):
    assert " ".join(body(mail(text))).split() == text.split()


def test_an_attachment_is_named_and_not_read():
    message = mail(OWN)
    message.add_attachment(OLD, filename="fees.txt")
    assert body(message) == [OWN]
    assert notices("a.eml", bytes(message)) == [(None, f"{NoticeKind.UNREAD}: the attachment “fees.txt”.")]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (bytes(mail(OWN, f"<p>{OWN}"))[:-60], "damaged_document"),
        (b"Just some text.", "damaged_document"),
        (b"From: a@example.com\nContent-Type: application/pkcs7-mime\n\nMIAG", "encrypted_document"),
        (bytes(mail("-----BEGIN PGP MESSAGE-----\nhQEM")), "encrypted_document"),
        (b"From: " + b"a, " * 10_000 + b"\n\nx", "document_too_large"),
    ],
    ids=["cut", "text", "smime", "pgp", "header"],
)
def test_refusals(data, code):
    assert refusal("a.eml", data).code == code
