"""Running models: the encoder, the reranker and the writer."""
