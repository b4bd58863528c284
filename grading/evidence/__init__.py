"""The second stage: finding a claim's evidence, and keeping what was found."""
