"""Audit entries as sentences. An entry holds ids, so the names are looked up when it is read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from orgs.console.listing import names_of
from orgs.models import AuditEntry, Invitee

SENTENCES = {
    "account.password_changed": "Chose a new password",
    "account.password_reset": "Reset their password through a mailed link",
    "account.recovery_code_used": "Used a recovery code",
    "account.recovery_codes_replaced": "Made new recovery codes",
    "account.second_factor_off": "Turned their second factor off",
    "account.second_factor_on": "Turned their second factor on",
    "account.signed_in": "Signed in, by {way}",
    "account.signed_out": "Signed out",
    "account.wrong_code": "Refused a wrong second-factor code for {person}",
    "account.wrong_password": "Refused a wrong password for {person}",
    "api_key.created": "Made the API key {key}, with the role {role}",
    "api_key.revoked": "Revoked the API key {key}",
    "challenge.signed": "Signed the challenge {challenge}",
    "config.published": "Saved version {version} of the {section} settings",
    "delivery.replayed": "Sent an event again to the webhook {webhook}",
    "invitation.accepted": "Accepted their invitation",
    "invitation.created": "Invited {invitation}, with the role {role}",
    "invitation.withdrawn": "Withdrew the invitation of {invitation}",
    "issuer.added": "Trusted the issuer {did}",
    "issuer.changed": "Changed the trust in the issuer {did}",
    "issuer.key_revoked": "Revoked a key of the issuer {did}",
    "issuer.revocations_learned": "Learned of {count} revocations by the issuer {did}",
    "issuer.revoked": "Revoked the issuer {did}",
    "labelled_answers.added": "Added or relabelled {count} labelled answers",
    "labelled_answers.removed": "Removed {count} labelled answers",
    "legal_hold.lifted": "Lifted the legal hold on record {verification}",
    "legal_hold.placed": "Placed a legal hold on record {verification}",
    "member.granted": "Set what {person} may do beyond their role: {capabilities}",
    "member.link_issued": "Made a sign-in link for {person}",
    "member.removed": "Removed {person}",
    "member.second_factor_reset": "Ended the second factor of {person}",
    "member.set": "Gave {person} the role {role}",
    "organization.created": "Created the organization",
    "organization.renamed": "Renamed the organization to {name}",
    "record.erased": "Erased record {verification}",
    "record.invalidated": "Invalidated record {verification}",
    "record.regrade_requested": "Asked for record {verification} to be graded again",
    "records.regrade_requested": "Asked for {records} records to be graded again",
    "review.decided": "Ruled a claim {grade}",
    "review.raise_proposed": "Proposed to raise a claim to {grade}",
    "secret.set": "Set the secret {name}",
    "signing_key.created": "Made the signing key {kid}",
    "signing_key.retired": "Retired the signing key {kid}",
    "signing_key.revoked": "Revoked the signing key {kid}",
}

_APPLIED_FILE = "applied file"
"""The section in which `truthlock apply` remembers its file."""
_UNKNOWN = "(not recorded)"


@dataclass(frozen=True)
class DescribedEntry:
    entry: AuditEntry
    actor: str
    sentence: str

    @property
    def has_history(self) -> bool:
        return self.entry.details.get("section") not in (None, _APPLIED_FILE)


def in_words(entries: Sequence[AuditEntry]) -> list[DescribedEntry]:
    """The number of queries does not grow with the entries."""
    subjects = [
        f"{kind}:{entry.details[kind]}" for entry in entries for kind in ("person", "key") if kind in entry.details
    ]
    names = names_of([*subjects, *(entry.actor for entry in entries)])
    invited = [entry.details["invitation"] for entry in entries if "invitation" in entry.details]
    invitees = {str(invitee.id): invitee.email for invitee in Invitee.objects.filter(pk__in=invited)}
    return [DescribedEntry(entry, names[entry.actor], _sentence(entry, names, invitees)) for entry in entries]


def _sentence(entry: AuditEntry, names: dict[str, str], invitees: dict[str, str]) -> str:
    if entry.details.get("section") == _APPLIED_FILE:
        return "Applied an organization file"
    if entry.action == "review.decided" and "verification" in entry.details:
        did = "Corrected a ruling to" if entry.details["is_correction"] else "Ruled a claim"
        return f"{did} {entry.details['grade']}, in the record {entry.details['verification'][:8]}"
    words = defaultdict(lambda: _UNKNOWN)
    for key, value in entry.details.items():
        match key:
            case "person" | "key":
                words[key] = names[f"{key}:{value}"].removeprefix("Key ")
            case "invitation":
                words[key] = invitees.get(value, _UNKNOWN)
            case "verification" | "kid":
                words[key] = value[:8]
            case "capabilities":
                words[key] = ", ".join(value).replace("_", " ") or "nothing"
            case "section":
                words[key] = value.replace("taxonomy", "claim types").replace("_", "-")
            case _:
                words[key] = str(value)
    return SENTENCES.get(entry.action, entry.action).format_map(words)
