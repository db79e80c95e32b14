"""Imports: planned in memory, shown, stored in one step, and undone."""
