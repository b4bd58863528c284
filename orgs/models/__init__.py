from orgs.models.access import ApiKey, Invitation, Invitee, Membership, Person, SignInLink
from orgs.models.configuration import ConfigVersion, Secret
from orgs.models.constraints import AppendOnly
from orgs.models.history import AuditEntry, Delivery, Event
from orgs.models.quotas import StorageUse
from orgs.models.tenancy import Organization, PublicRow, TenantManager, TenantRow
from orgs.models.watched_jobs import WatchedJob
from orgs.models.work import Availability, CachedReply, Job, Progress

__all__ = [
    "ApiKey",
    "AppendOnly",
    "AuditEntry",
    "Availability",
    "CachedReply",
    "ConfigVersion",
    "Delivery",
    "Event",
    "Invitation",
    "Invitee",
    "Job",
    "Membership",
    "Organization",
    "Person",
    "Progress",
    "PublicRow",
    "Secret",
    "SignInLink",
    "StorageUse",
    "TenantManager",
    "TenantRow",
    "WatchedJob",
]
