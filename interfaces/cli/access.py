"""Commands for API keys and members."""

import click

from interfaces.cli.common import echo_table, in_org, public_site
from interfaces.operations.schema import ensure_database
from orgs.accounts import access, sign_in
from orgs.models import ApiKey, Membership, Person
from orgs.roles import COMMAND_LINE, Role
from truthlock.core.errors import NotFoundError
from truthlock.core.terminal import printable

_role = click.option("--role", required=True, type=click.Choice([str(role) for role in Role]))


@click.group()
def keys() -> None:
    """API keys. Each belongs to one organization and has one role."""


@keys.command("create")
@_role
@click.option("--name", default="", help="What it is for.")
@click.option("--member", metavar="EMAIL", help="The member that it acts as.")
@in_org
def create_key(role: str, name: str, member: str | None) -> None:
    """Print a new key. It cannot be shown again."""
    click.echo(access.create_key(role=Role(role), name=printable(name)[:200], email=member, actor=COMMAND_LINE))


@keys.command("list")
@in_org
def list_keys() -> None:
    """List the keys."""
    echo_table(
        ["ID", "STARTS", "ROLE", "STATUS", "MEMBER", "NAME"],
        [
            [key.id, key.prefix, key.role, "revoked" if key.revoked_at else "active", key.person or "", key.name]
            for key in ApiKey.objects.select_related("person").order_by("created_at")
        ],
    )


@keys.command("revoke")
@click.argument("key_id", metavar="ID")
@in_org
def revoke_key(key_id: str) -> None:
    """Stop a key from working, at once."""
    access.revoke_key(ApiKey.objects.find(key_id), actor=COMMAND_LINE)
    click.echo("Revoked.")


@click.group()
def members() -> None:
    """The people of an organization."""


@members.command("add")
@click.argument("email")
@_role
@in_org
def add_member(email: str, role: str) -> None:
    """Add a member, or change their role."""
    access.set_member(email, role=Role(role), actor=COMMAND_LINE)
    click.echo(f"{email} has the role {role}.")
    if Person.objects.get(email=email.lower()).is_unproven:
        click.echo(
            "Warning: this account was made from an invitation that was not mailed, so nothing shows that its holder "
            "owns the address.",
            err=True,
        )


@members.command("link")
@click.argument("email")
@click.option("--founder/--no-founder", default=None, help="Let them create organizations, or no longer.")
@click.option("--reset-second-factor", is_flag=True, help="Remove their authenticator and recovery codes.")
@click.option("--site", metavar="URL", help="Where the console is.  [default: TRUTHLOCK_PUBLIC_URL, or this machine]")
def link(email: str, founder: bool | None, reset_second_factor: bool, site: str | None) -> None:
    """Print a link that signs a person in to the console, once, within an hour."""
    ensure_database()
    email = access.checked_email(email)
    if not founder and not Person.objects.filter(email=email).exists():
        raise NotFoundError(f"Nobody has the address {email}. Run `truthlock members add` first, or give --founder.")
    person = Person.objects.get(email=email) if founder is None else access.set_founder(email, is_founder=founder)
    if reset_second_factor:
        sign_in.reset_second_factor(person)
    click.echo(sign_in.new_link(person, site=site or public_site()))


@members.command("list")
@in_org
def list_members() -> None:
    """List the members, with the ids by which records name them."""
    memberships = Membership.objects.select_related("person").order_by("person__email")
    echo_table(
        ["ID", "ROLE", "EMAIL"],
        [[f"person:{member.person_id}", member.role, member.person.email] for member in memberships],
    )


@members.command("remove")
@click.argument("email")
@in_org
def remove_member(email: str) -> None:
    """Remove a member, and revoke their keys."""
    access.remove_member(email, actor=COMMAND_LINE)
    click.echo("Removed.")
