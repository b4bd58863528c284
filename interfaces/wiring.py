"""What calls what across the layers, by dotted name, so that no app imports one above it."""

from truthlock.core.wiring import Specialty

JOBS = {
    "verify": "attestations.pipeline.first_run.verify_job",
    "refresh": "attestations.pipeline.refresh.refresh_job",
    "follow_sources": "attestations.staleness.impact.follow_sources_job",
    "follow_retractions": "attestations.staleness.retractions.follow_retractions_job",
    "follow_place": "attestations.staleness.places.follow_place_job",
    "follow_removed_places": "attestations.staleness.places.follow_removed_places_job",
    "index_document": "hierarchies.uploads.ingest_job",
    "read_upload": "hierarchies.uploads.ingest_job",
    "drop_store": "hierarchies.indexes.drop_store_job",
    "follow_buckets": "hierarchies.indexes.follow_buckets_job",
    "index_bucket": "hierarchies.indexes.index_bucket_job",
    "anchor": "attestations.anchors.jobs.anchor_job",
    "complete_anchor": "attestations.anchors.jobs.complete_job",
    "catch_up_anchors": "attestations.anchors.jobs.catch_up_job",
    "follow_peers": "attestations.federation.following.follow_peers_job",
    "purge": "attestations.records.erasure.purge_job",
    "apply_retention": "attestations.records.erasure.retention_job",
    "forget_activity": "reliance.retention.forget_activity_job",
    "probe_connector": "hierarchies.probes.probe_job",
    "probe_models": "grading.outages.probe_job",
    "retrieve_facts": "interfaces.mcp.tools.facts.retrieve_job",
    "release": "reliance.guard.streaming.release_job",
    "repair": "reliance.guard.repairing.repair_job",
    "check_in_shadow": "reliance.shadow.check_job",
    "deliver": "orgs.webhooks.deliver_job",
    "forget_replies": "orgs.idempotency.forget_expired_job",
    "try_connector": "hierarchies.console.jobs.try_connector_job",
    "try_preset": "grading.graders.llm.sample.try_preset_job",
    "measure_quality": "interfaces.evaluation.quality.runs.measure_job",
    "load_starter": "interfaces.console.starters.load_starter_job",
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
    "hierarchy.changed": [
        "attestations.staleness.impact.on_hierarchy_changed",
        "attestations.staleness.places.on_hierarchy_changed",
    ],
    "verification.completed": [
        "reliance.shadow.on_completed",
        "attestations.federation.staleness.on_attested",
        "review.queue.on_attested",
        "attestations.anchors.jobs.on_attested",
        "orgs.webhooks.on_event",
    ],
    "attestation.superseded": [
        "attestations.federation.staleness.on_attested",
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

CONNECTORS = {
    "rest": "connectors.outside.rest:RestSpec",
    "postgresql": "connectors.outside.sql.postgresql:PostgresqlSpec",
    "mysql": "connectors.outside.sql.mysql:MysqlSpec",
    "sqlite": "connectors.outside.sql.sqlite:SqliteSpec",
    "pgvector": "connectors.outside.vector.pgvector:PgvectorSpec",
    "qdrant": "connectors.outside.vector.qdrant:QdrantSpec",
    "chroma": "connectors.outside.vector.chroma:ChromaSpec",
    "sparql": "connectors.outside.graph.sparql:SparqlSpec",
    "neo4j": "connectors.outside.graph.neo4j:Neo4jSpec",
    "s3": "connectors.outside.s3.spec:S3Spec",
    "brave": "connectors.outside.web.brave:BraveSpec",
    "searxng": "connectors.outside.web.searxng:SearxngSpec",
    "arxiv": "connectors.outside.scholarly.arxiv:ArxivSpec",
    "crossref": "connectors.outside.scholarly.crossref:CrossrefSpec",
    "inspire_hep": "connectors.outside.scholarly.inspire:InspireSpec",
    "openalex": "connectors.outside.scholarly.openalex:OpenAlexSpec",
    "pubmed": "connectors.outside.scholarly.pubmed:PubmedSpec",
    "semantic_scholar": "connectors.outside.scholarly.semantic_scholar:SemanticScholarSpec",
    "retraction_watch": "connectors.outside.scholarly.retraction_watch:RetractionWatchSpec",
    "nist_constants": "connectors.outside.scholarly.nist:NistSpec",
    "peer": "attestations.federation.peer:PeerSpec",
    "arcgis": "grading.places.maps.lookup:ArcgisSpec",
    "fema_flood": "grading.places.maps.federal:FloodSpec",
    "national_register": "grading.places.maps.federal:HistoricDistrictSpec",
    "epa_sites": "grading.places.maps.federal:EpaSitesSpec",
}
"""For each type of connector, the class of its configuration."""

EMBEDDER = "connectors.inference.embedding.local_embedder"

_LLM_PROVIDERS = ("openai", "anthropic", "bedrock")
EXTRACTORS = {"local": "claims.extraction.service.local_extractor"} | dict.fromkeys(
    _LLM_PROVIDERS, "claims.extraction.llm.LlmExtractor"
)
GRADERS = {"local": "grading.graders.agents.local_grader"} | dict.fromkeys(
    _LLM_PROVIDERS, "grading.graders.llm.grader.LlmGrader"
)
"""For each type of agent, what builds one from its part of the organization file."""

SPECIALISTS = {
    "places": Specialty("grading.places.specialist.PlaceSpecialist", label="Places (addresses)", subject="a place"),
}
"""The graders of structured records, by their type in an organization file."""
