"""The options with which a user says who may vouch for outside anchors."""

from collections.abc import Callable
from pathlib import Path

import click

from interfaces.cli.offline import FILE, read
from truthlock.proofs.anchors.roots import Identity, Roots

_OPTIONS = (
    click.option(
        "--anchor-trust",
        type=FILE,
        multiple=True,
        metavar="FILE",
        help="A timestamp authority's certificates, a Rekor key, a Sigstore trusted root, or Bitcoin block headers. "
        "Give it once for each file. The keys of Sigstore's public Rekor logs are built in.",
    ),
    click.option("--identity", help="Who may sign keyless, as the certificate names them."),
    click.option("--oidc-issuer", metavar="URL", help="The provider that vouches for --identity."),
)


def anchor_trust_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read_roots(files: tuple[Path, ...], identity: str | None, oidc_issuer: str | None) -> Roots:
    if bool(identity) != bool(oidc_issuer):
        raise click.UsageError("Give --identity and --oidc-issuer together.")
    roots = Roots(identity=Identity(identity, oidc_issuer) if identity and oidc_issuer else None)
    for file in files:
        roots.add(read(file), str(file))
    return roots
