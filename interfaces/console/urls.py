from allauth.account import urls as allauth
from allauth.mfa.totp import views as totp
from allauth.socialaccount import views as social
from allauth.urls import build_provider_urlpatterns
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from interfaces.console import history, monitor, organizations, overview, repair, settings
from orgs.console import account

_FROM_ALLAUTH = {
    "account_change_password",
    "account_login",
    "account_logout",
    "account_reauthenticate",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
    "account_set_password",
}
"""Signing up and changing an address are left out: an invitation is for one address, and so is an account."""

_account = [
    *(pattern for pattern in allauth.urlpatterns if pattern.name in _FROM_ALLAUTH),
    *build_provider_urlpatterns(),
    path("password/reset/", account.reset_password, name="account_reset_password"),
    path("second-factor/", include("allauth.mfa.base.urls")),
    path("second-factor/totp/activate/", totp.activate_totp, name="mfa_activate_totp"),
    path("second-factor/totp/deactivate/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("second-factor/recovery-codes/", include("allauth.mfa.recovery_codes.urls")),
    path("sso/cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
    path("signed-in", account.signed_in, name="signed-in"),
    path("link/<str:token>", account.SignInLinkPage.as_view(), name="sign-in-link"),
    path("invitation/<str:token>", account.InvitationPage.as_view(), name="invitation"),
    path("organizations/new", organizations.NewOrganization.as_view(), name="new-organization"),
]

_organization: list[URLPattern | URLResolver] = [
    path("overview", overview.Overview.as_view(), name="overview"),
    path("monitor", monitor.Monitor.as_view(), name="monitor"),
    path("records/<uuid:verification_id>/repair", repair.RepairPage.as_view(), name="repair"),
    path("history/<str:section>", history.History.as_view(), name="history"),
    path("history/<str:section>/<int:number>", history.VersionPage.as_view(), name="version"),
    path("settings", settings.SettingsPage.as_view(), name="settings"),
    path("settings/checks", settings.EditChecks.as_view(), name="claim-checks"),
    path("settings/anchors", settings.EditAnchors.as_view(), name="anchors"),
    path("settings/rotate-key", settings.RotateKey.as_view(), name="rotate-key"),
    path("", include("interfaces.evaluation.quality.urls")),
    path("settings/file", settings.OrganizationFile.as_view(), name="export-file"),
    *(
        path("", include(f"{app}.console.urls"))
        for app in ("orgs", "hierarchies", "claims", "attestations", "review", "reliance")
    ),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", RedirectView.as_view(pattern_name="home"), name="root"),
    path("console", RedirectView.as_view(pattern_name="home"), name="console-root"),
    path("console/", organizations.Home.as_view(), name="home"),
    path("console/<slug:slug>/", RedirectView.as_view(pattern_name="console:overview"), name="organization"),
    path("console/<slug:slug>/", include((_organization, "console"))),
    path("account/", include(_account)),
]
