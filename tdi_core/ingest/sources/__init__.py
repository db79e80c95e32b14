"""Photos that are fetched: from Wikimedia Commons, and from the links in reviews."""
