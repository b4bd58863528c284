"""An organization's own labelled answers, and runs of its configuration or a draft against them, in the console."""
