"""From a query to hits: keywords, vectors, hypotheses, fusion, routing and reranking."""
