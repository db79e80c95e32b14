"""The SQLite workspace: its schema, its migrations and all SQL."""
