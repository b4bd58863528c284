"""A record as one of gtv's envelopes."""
