"""Signing in, sessions and mail, for the console."""

from typing import Any
from urllib.parse import unquote, urlsplit

from truthlock.environment import SMTP_PORTS
from truthlock.settings import base
from truthlock.settings.base import ENVIRONMENT

_site = urlsplit(ENVIRONMENT.public_url or "")

INSTALLED_APPS = [
    *base.INSTALLED_APPS,
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "guardian",
]
MIDDLEWARE = [*base.MIDDLEWARE, "interfaces.web.middleware.ConsoleOnly", "allauth.account.middleware.AccountMiddleware"]
_templates: dict[str, Any] = {
    "APP_DIRS": True,
    "OPTIONS": {
        "context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ],
        "libraries": {"console": "orgs.console.tags", "frame": "interfaces.console.tags"},
    },
}
TEMPLATES = [{**base.TEMPLATES[0], **_templates}]
# These look for middleware by name. ConsoleOnly runs the CSRF check, and the page policy forbids framing.
SILENCED_SYSTEM_CHECKS = ["security.W002", "security.W003"]

SESSION_COOKIE_NAME = "truthlock_session"
CSRF_COOKIE_NAME = "truthlock_csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _site.scheme == "https"
SESSION_COOKIE_AGE = 7 * 24 * 3600
CSRF_COOKIE_HTTPONLY = True
CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}"] if _site.netloc else []
CSRF_FAILURE_VIEW = "orgs.console.refusals.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ANONYMOUS_USER_NAME = None
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3600

ALLAUTH_TRUSTED_PROXY_COUNT = ENVIRONMENT.proxies
ACCOUNT_ADAPTER = "orgs.console.adapters.Accounts"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
MFA_ADAPTER = "orgs.console.adapters.SecondFactors"
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "TruthLock"
MFA_TOTP_TOLERANCE = 1
MFA_ALLOW_UNVERIFIED_EMAIL = True  # `sign_in.prove_address` ends a second factor that a stranger may have set.

SOCIALACCOUNT_ADAPTER = "orgs.console.adapters.SingleSignOn"
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_LOGIN_ON_GET = True  # The page policy lets no form lead to another site.
if ENVIRONMENT.oidc_issuer:
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    _provider = {
        "provider_id": "sso",
        "name": ENVIRONMENT.oidc_name,
        "client_id": ENVIRONMENT.oidc_client_id,
        "secret": ENVIRONMENT.oidc_client_secret,
        "settings": {"server_url": ENVIRONMENT.oidc_issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}
    ACCOUNT_DEFAULT_HTTP_PROTOCOL = _site.scheme or "http"

SENDS_MAIL = ENVIRONMENT.smtp_url is not None
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if SENDS_MAIL else 'dummy'}.EmailBackend"
if ENVIRONMENT.smtp_url:
    _smtp = urlsplit(ENVIRONMENT.smtp_url)
    EMAIL_HOST = _smtp.hostname
    EMAIL_PORT = _smtp.port or SMTP_PORTS[_smtp.scheme]
    EMAIL_HOST_USER = unquote(_smtp.username or "")
    EMAIL_HOST_PASSWORD = unquote(_smtp.password or "")
    EMAIL_USE_TLS = _smtp.scheme == "smtp+tls"
    EMAIL_USE_SSL = _smtp.scheme == "smtps"
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = ENVIRONMENT.email_from or f"truthlock@{_site.hostname}"
