"""What calls what across the layers, by dotted name, so that no app imports one above it."""

JOBS = {
    "verify": "attestations.pipeline.first_run.verify_job",
    "refresh": "attestations.pipeline.refresh.refresh_job",
    "follow_sources": "attestations.impact.follow_sources_job",
    "follow_retractions": "attestations.retractions.follow_retractions_job",
    "follow_place": "attestations.places.follow_place_job",
    "follow_removed_places": "attestations.places.follow_removed_places_job",
    "index_document": "hierarchies.uploads.ingest_job",
    "read_upload": "hierarchies.uploads.ingest_job",
    "drop_store": "hierarchies.indexes.drop_store_job",
    "follow_buckets": "hierarchies.indexes.follow_buckets_job",
    "index_bucket": "hierarchies.indexes.index_bucket_job",
    "anchor": "attestations.anchors.jobs.anchor_job",
    "complete_anchor": "attestations.anchors.jobs.complete_job",
    "catch_up_anchors": "attestations.anchors.jobs.catch_up_job",
    "follow_peers": "attestations.federation.following.follow_peers_job",
    "purge": "attestations.erasure.purge_job",
    "apply_retention": "attestations.erasure.retention_job",
    "forget_activity": "reliance.retention.forget_activity_job",
    "probe_connector": "hierarchies.probes.probe_job",
    "probe_models": "grading.outages.probe_job",
    "retrieve_facts": "truthlock.mcp.tools.facts.retrieve_job",
    "release": "truthlock.gateways.streaming.release_job",
    "repair": "truthlock.gateways.repairing.repair_job",
    "check_in_shadow": "reliance.shadow.check_job",
    "deliver": "orgs.webhooks.deliver_job",
    "forget_replies": "orgs.idempotency.forget_expired_job",
    "try_connector": "hierarchies.console.jobs.try_connector_job",
    "try_preset": "grading.llm.sample.try_preset_job",
    "measure_quality": "truthlock.evaluation.quality.runs.measure_job",
    "load_starter": "truthlock.console.starters.load_starter_job",
}

HOURLY_JOBS = [
    "follow_sources",
    "follow_buckets",
    "follow_retractions",
    "follow_peers",
    "catch_up_anchors",
    "apply_retention",
    "forget_activity",
    "forget_replies",
]
"""Run for every organization on the hour, and when the workers start."""

LISTENERS = {
    "hierarchy.changed": ["attestations.impact.on_hierarchy_changed", "attestations.places.on_hierarchy_changed"],
    "verification.completed": [
        "reliance.shadow.on_completed",
        "attestations.federation.unsettling.on_attested",
        "review.queue.on_attested",
        "attestations.anchors.jobs.on_attested",
        "orgs.webhooks.on_event",
    ],
    "attestation.superseded": [
        "attestations.federation.unsettling.on_attested",
        "review.queue.on_attested",
        "attestations.anchors.jobs.on_attested",
        "orgs.webhooks.on_event",
    ],
    "attestation.invalidated": [
        "review.queue.on_attested",
        "attestations.anchors.jobs.on_attested",
        "orgs.webhooks.on_event",
    ],
    "verification.failed": ["orgs.webhooks.on_event"],
    "review.opened": ["orgs.webhooks.on_event"],
    "review.decided": ["orgs.webhooks.on_event"],
    "connector.down": ["orgs.webhooks.on_event"],
}
"""Called with each event, inside the transaction that stores it. Slow work goes into a job."""

EMBEDDER = "connectors.managed.embedding.local_embedder"

_LLM_PROVIDERS = ("openai", "anthropic", "bedrock")
EXTRACTORS = {"local": "claims.extracting.local_extractor"} | dict.fromkeys(
    _LLM_PROVIDERS, "claims.llm.extractor.LlmExtractor"
)
GRADERS = {"local": "grading.agents.local_grader", "places": "grading.agents.place_grader"} | dict.fromkeys(
    _LLM_PROVIDERS, "grading.llm.grader.LlmGrader"
)
"""For each type of agent, what builds one from its part of the organization file."""
