from orgs.jobs.queue import Queue, enqueue
from orgs.jobs.threads import WorkerPool
from orgs.models import Job
from orgs.organizations import find_org


def test_an_organization_that_keeps_every_worker_busy_leaves_the_spare_one_to_others(tenant, outsider):
    Job.objects.across_orgs().delete()
    with tenant.scope():
        for subject in "abc":
            enqueue("verify", subject, interactive=True)
    pool = WorkerPool(Queue.INTERACTIVE, workers=2)
    assert [pool.take() is not None for _ in range(pool.threads)] == [True, True, False]
    with outsider.scope():
        enqueue("verify", "d", interactive=True)
    assert pool.take().job.org_id == find_org(outsider.slug).id
    Job.objects.across_orgs().delete()
