"""Claims about US street addresses, graded against official maps.

`specialist` is the only way in from the rest of grading. `maps` fetches an address's record, `verdicts` holds a claim
against it, and `history` follows how it changes.
"""
