"""Search that survives poor queries, and the retrieval paper's attention network."""
