"""The console's frame: its routes, its navigation, and the pages that span several apps."""
