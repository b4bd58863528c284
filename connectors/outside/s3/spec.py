"""The connector type `s3`."""

from connectors.base import Connector
from connectors.inference.embedder import Embedder
from connectors.outside.s3.bucket import BucketConnector
from connectors.outside.s3.settings import S3Settings


class S3Spec(S3Settings):
    label = "S3 bucket"
    keeps = (
        "TruthLock keeps an index of the bucket: each object's key and metadata, and hashes of the words in each "
        "passage. The text stays in the bucket, and is fetched when a claim needs it. The index is deleted with the "
        "connector."
    )

    def connect(self, embedder: Embedder) -> Connector:
        return BucketConnector(self, embedder)
