"""What every page of an organization shares: the member, the scope, the capability check and the frame."""

from typing import Any, ClassVar

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views import View

from orgs.accounts.access import member_actor
from orgs.accounts.sign_in import SIGN_IN, has_second_factor
from orgs.console.refusals import keeps_page, refusal, second_factor_needed, sign_in_again
from orgs.labels import LABELS
from orgs.models import Membership, Organization
from orgs.roles import Actor, Capability
from orgs.scope import org_scope
from truthlock.core.errors import ForbiddenError, NotFoundError, TruthLockError

CREATED = 201
ADMINS_ONLY = {"GET": Capability.ADMINISTER, "POST": Capability.ADMINISTER}


def memberships_of(person: Any) -> QuerySet[Membership]:
    rows = Membership.objects.across_orgs().filter(person=person, org__active=True)
    return rows.select_related("org", "person").order_by("org__name")


class OrgPage(View):
    needs: ClassVar[dict[str, Capability]]
    """The capability that each method needs. A method that is not listed is not allowed."""

    member: Membership
    org: Organization
    actor: Actor

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return sign_in_again(request) if keeps_page(request) else redirect_to_login(request.get_full_path())
        member = memberships_of(request.user).filter(org__slug=kwargs.pop("slug")).first()
        if member is None:
            return refusal(request, NotFoundError("You are not a member of an organization at this address."))
        method = "GET" if request.method == "HEAD" else str(request.method)
        if method not in self.needs:
            return self._wrong_method()
        with org_scope(member.org_id):
            if SIGN_IN.current().spec.require_second_factor and not has_second_factor(member.person):
                return second_factor_needed(request, member.org.name)
            self.member = member
            self.org = member.org
            self.actor = member_actor(member)
            try:
                self.require(self.needs[method])
                self.load(**kwargs)
                return super().dispatch(request)
            except TruthLockError as error:
                return refusal(request, error, **self._frame())

    def load(self, *args: Any, **kwargs: Any) -> None:
        """Find what the address names, or raise NotFoundError."""

    def can(self, capability: Capability) -> bool:
        return capability in self.actor.capabilities

    def require(self, capability: Capability) -> None:
        if not self.can(capability):
            name = capability.replace("_", " ")
            raise ForbiddenError(f"This needs the capability “{name}”, which you lack. An admin can change that.")

    def page(self, template: str, status: int = 200, /, **context: Any) -> HttpResponse:
        return render(self.request, f"console/{template}.html", self._frame() | context, status=status)

    def page_with_secret(self, template: str, /, **context: Any) -> HttpResponse:
        """Show what has just been made and cannot be looked up. A double click or a reload gets the same page."""
        return self.page(template, CREATED, **context)

    def url(self, name: str, *args: object) -> str:
        return reverse(f"console:{name}", args=[self.org.slug, *args])

    def go(self, name: str, *args: object, saying: str = "") -> HttpResponse:
        if saying:
            messages.success(self.request, saying)
        return redirect(self.url(name, *args))

    def _wrong_method(self) -> HttpResponse:
        response = refusal(self.request, TruthLockError("This address is for a button on another page."))
        response.status_code = 405
        response["Allow"] = ", ".join(self.needs)
        return response

    def _frame(self) -> dict[str, Any]:
        return {
            "org": self.org,
            "member": self.member,
            "actor": self.actor,
            "can": dict.fromkeys(map(str, self.actor.capabilities), True),
            "labels": LABELS.current(),
        }
