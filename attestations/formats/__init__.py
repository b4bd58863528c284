"""Other signed forms of a record: envelopes, credentials and receipts."""
