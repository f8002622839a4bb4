"""The regions of the search screen. None of them takes the focus from the query box."""
