"""The third stage: the graders, and the chain in which they are tried."""
