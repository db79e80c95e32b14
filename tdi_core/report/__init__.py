"""One self-contained HTML page that opens offline and prints well."""
