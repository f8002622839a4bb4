"""Keeping a store equal to a folder."""
