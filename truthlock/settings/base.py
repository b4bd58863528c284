"""The apps, the API and the pages."""

import os
from pathlib import Path

from truthlock.environment import Environment
from truthlock.settings import databases

ENVIRONMENT = Environment.read(os.environ)


def _bundled(name: str) -> Path:
    """A wheel holds the templates and static files inside the package; a checkout, beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


HOME = ENVIRONMENT.home
SECRET_KEY = ENVIRONMENT.proposed_secret_key()
# Not SECRET_KEY_FALLBACKS, since a key that was replaced for having leaked must sign nobody in.
EARLIER_SECRET_KEYS = ENVIRONMENT.former_keys()
PUBLIC_URL = ENVIRONMENT.public_url
ALLOWED_HOSTS = ENVIRONMENT.hosts
ALLOWED_PRIVATE_HOSTS = ENVIRONMENT.allowed_private_hosts
OUTBOUND_PROXY = ENVIRONMENT.outbound_proxy
WORKERS = ENVIRONMENT.workers
ENTAILMENT_MODEL = ENVIRONMENT.entailment_model
EMBEDDING_MODEL = ENVIRONMENT.embedding_model
CONNECTOR_FOLDERS = ENVIRONMENT.connector_folders
REPO_ROOTS = ENVIRONMENT.repo_roots
PEER_TRUST_ROOTS = ENVIRONMENT.peer_trust_roots
RUN_CODE = ENVIRONMENT.run_code
ACTIVITY_DAYS = ENVIRONMENT.activity_days
BACKUP_PASSPHRASE = ENVIRONMENT.backup_passphrase
LIMITS = ENVIRONMENT.limits
REDIS_URL = ENVIRONMENT.redis_url
S3_BUCKET = ENVIRONMENT.s3_bucket
SIGNER = ENVIRONMENT.signer
AWS_ENDPOINTS = {"s3": ENVIRONMENT.s3_endpoint_url, "kms": ENVIRONMENT.kms_endpoint_url}
METRICS_TOKEN = ENVIRONMENT.metrics_token
OTLP_ENDPOINT = ENVIRONMENT.otlp_endpoint

WAKE_WORKER = "orgs.jobs.broker.wake_worker" if REDIS_URL else "orgs.jobs.threads.wake_worker"
WIRING = "interfaces.wiring"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "orgs",
    "connectors",
    "hierarchies",
    "claims",
    "grading",
    "attestations",
    "review",
    "reliance",
    "interfaces.evaluation",
]
MIDDLEWARE = [
    *(["interfaces.web.middleware.traced"] if OTLP_ENDPOINT else []),
    *(["interfaces.web.middleware.measured"] if METRICS_TOKEN else []),
    "interfaces.web.hosts.known_hosts_only",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "interfaces.web.middleware.page_policy",
]
ROOT_URLCONF = "interfaces.urls"
AUTH_USER_MODEL = "orgs.Person"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

DATABASES = {
    "default": databases.postgres(ENVIRONMENT.database_url, ENVIRONMENT.database_connections)
    if ENVIRONMENT.database_url
    else databases.sqlite(HOME)
}
CACHES = {
    "default": {"BACKEND": "orgs.infra.shared_redis.Cache", "LOCATION": REDIS_URL, "KEY_PREFIX": "truthlock"}
    if REDIS_URL
    else {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 50_000}}
}

TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": [_bundled("templates")]}]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_bundled("static")]
WHITENOISE_USE_FINDERS = True

DATA_UPLOAD_MAX_MEMORY_SIZE = LIMITS.request_bytes
SECURE_REFERRER_POLICY = "no-referrer"  # A public page's address is its verify code.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if ENVIRONMENT.proxies else None
SECURE_SSL_REDIRECT = ENVIRONMENT.is_production and str(PUBLIC_URL).startswith("https:")
PROBE_PATHS = [r"^health(/live)?$", r"^metrics$"]  # Probes and scrapers call a machine directly, by its address.
SECURE_REDIRECT_EXEMPT = PROBE_PATHS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "orgs.api.negotiation.AlwaysJson",
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PERMISSION_CLASSES": [],  # The default would have the schema say that a key is optional.
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "orgs.api.schema.RouteSchema",
    "EXCEPTION_HANDLER": "orgs.api.problems.handle_exception",
    "NUM_PROXIES": ENVIRONMENT.proxies,
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "TruthLock API",
    "DESCRIPTION": "Grade an AI's answer against your sources, ask what may be done with it, and export the record.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
}

_log_format = ENVIRONMENT.log_format or ("json" if ENVIRONMENT.is_production else "plain")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": f"interfaces.web.logs.{_log_format.capitalize()}Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": []}, "django.request": {"level": "ERROR"}},
}
