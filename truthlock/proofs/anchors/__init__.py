"""Outside anchors: proofs, from someone other than the issuer, that a message existed.

See docs/reference/anchors.md.
"""
