"""Short answers, written from real passages and checked against them."""
