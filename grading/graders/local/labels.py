"""What the shipped adapter was trained from, and what it can say of a claim."""

BASE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"

LABELS = ("supported", "neither", "contradicted", "conversation", "opinion")
"""In the order of its outputs."""
