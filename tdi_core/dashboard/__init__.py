"""The processes behind the pages: their server, and their long jobs."""
