"""Having outside services vouch for the log's checkpoints, in the background. See docs/reference/anchors.md."""
