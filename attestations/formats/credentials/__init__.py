"""A record as a W3C Verifiable Credential."""
