"""Measuring a configuration on labelled claims. Nothing is signed or kept.

`records`, `configurations`, `scratch`, `rates`, `plots` and `page` know nothing of labels, and serve any report.
"""
