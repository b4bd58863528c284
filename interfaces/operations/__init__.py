"""Looking after an installation as a whole: its schema, its health and its backups."""
