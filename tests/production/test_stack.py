"""One installation on real servers, with a web process and Celery workers."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
import redis
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.doubles import Server
from tests.production.calls import checked_export, org_file, trust_of, verify
from tests.stack.processes import free_port, wait_until
from tests.stack.production import Installation
from tests.tenants import CHARGE, UNKNOWN

pytestmark = pytest.mark.service

TOKEN = "a-token-for-the-scraper"


@pytest.fixture(scope="module")
def site(services):
    with Server(lambda request: (200, b"")) as collector:
        watched = {
            "TRUTHLOCK_METRICS_TOKEN": TOKEN,
            "TRUTHLOCK_OTLP_ENDPOINT": collector.url,
            "TRUTHLOCK_DATABASE_CONNECTIONS": "3",
            "OTEL_BSP_SCHEDULE_DELAY": "100",
        }
        with Installation(services.new_environ() | watched) as site:
            site.collector = collector
            site.metrics_port = free_port()
            site.api = site.create_org(org_file("plant"))
            site.worker = site.work("--processes", 1, "--metrics-port", site.metrics_port)
            site.web = site.serve()
            yield site


def test_a_record_is_signed_in_kms_kept_in_s3_and_checks(site, services):
    record = verify(site.api, CHARGE)
    assert checked_export(site.api, record, trust_of(site.api, "plant")).claims[0].grade == "verified"
    stored = services.minio.client("s3").list_objects_v2(Bucket=site.environ["TRUTHLOCK_S3_BUCKET"])["Contents"]
    assert record["claims"][0]["evidence"][0]["sha256"] in str(stored)
    assert not (site.home / "orgs").exists()


def test_a_worker_indexes_an_upload_and_the_web_process_loads_no_model(site):
    new = {"id": "weights", "tier": "Tier 1", "revision": "1", "effective": "2025-01-01"}
    assert site.api.post("/api/v1/sources", data=new, files={"file": ("w.pdf", b"%PDF-1.4")}).status_code == 422
    assert site.api.post("/api/v1/sources", data=new, files={"file": ("w.txt", UNKNOWN)}).status_code == 201
    assert verify(site.api, UNKNOWN)["grade"] == "verified"
    metrics = httpx.get(f"http://127.0.0.1:{site.metrics_port}", trust_env=False).text
    assert 'truthlock_jobs_total{kind="index_document",outcome="done"} 2.0' in metrics
    children = Path(f"/proc/{site.web.pid}/task/{site.web.pid}/children").read_text().split()
    assert not any("onnxruntime" in Path(f"/proc/{pid}/maps").read_text() for pid in [site.web.pid, *children])


def test_metrics_come_from_the_web_and_from_each_worker(site):
    verify(site.api, CHARGE)
    assert site.api.get("/metrics").status_code == 401
    web = site.api.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    assert 'truthlock_queue_age_seconds{queue="interactive"}' in web
    assert 'truthlock_request_seconds_count{route="/api/v1/verifications",status="201"}' in web
    worker = httpx.get(f"http://127.0.0.1:{site.metrics_port}", trust_env=False).text
    assert 'truthlock_claims_total{grade="verified"}' in worker
    assert all(f'stage="{stage}"' in worker for stage in ("extract", "gather", "grade", "resolve", "attest"))


def test_a_trace_runs_from_the_request_into_the_worker_with_no_text(site):
    trace_id = "0af7651916cd43dd8448eb211c80319c"
    verify(site.api, CHARGE, headers={"traceparent": f"00-{trace_id}-b7ad6b7169203331-01"})

    def names():
        spans = []
        for request in site.collector.requests:
            for resource in ExportTraceServiceRequest.FromString(request.body).resource_spans:
                for scope in resource.scope_spans:
                    spans += scope.spans
        return {span.name for span in spans if span.trace_id.hex() == trace_id}

    wait_until(lambda: {"POST /api/v1/verifications", "job verify", "gather", "grade"} <= names(), "the spans")
    assert not any(b"chiller" in request.body for request in site.collector.requests)


def test_the_doctor_finds_a_stopped_worker_and_waiting_callers_block_nobody(site, services):
    assert site.run("doctor").returncode == 0
    site.worker.kill()
    with ThreadPoolExecutor(12) as pool:
        waiting = [pool.submit(verify, site.api, CHARGE) for _ in range(12)]
        wait_until(
            lambda: site.api.get("/api/v1/verifications").text.count("queued") == 12,
            "twelve callers to wait on three connections",
        )
        redis.Redis.from_url(services.redis.url).flushall()
        report = site.run("doctor")
        assert (report.returncode, "truthlock worker --queue interactive" in report.stdout) == (1, True)
        site.worker.start()
        assert {future.result()["grade"] for future in waiting} == {"verified"}


def test_with_redis_down_work_is_accepted_and_later_done(site, services):
    services.redis.stop()
    try:
        accepted = site.api.post("/api/v1/verifications", json={"response": CHARGE})
    finally:
        services.redis.start()
    assert site.api.get(f"/api/v1/verifications/{accepted.json()['id']}?wait=60").json()["grade"] == "verified"
    (line, *_) = [json.loads(logged) for logged in site.web.log.splitlines() if "Redis is out of reach" in logged]
    assert (line["level"], "org" in line, "trace_id" in line) == ("WARNING", True, True)
    assert "chiller" not in site.web.log + site.worker.log


def test_a_stopping_server_answers_its_waiting_callers(site):
    site.worker.kill()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(site.api.post, "/api/v1/verifications?wait=60", json={"response": CHARGE})
        wait_until(lambda: "queued" in site.api.get("/api/v1/verifications").text, "the caller to wait")
        site.web.stop()  # Whatever has not ended in ten seconds is killed.
        assert waiting.result().status_code == 202
    site.web.start()
    site.worker.start()
