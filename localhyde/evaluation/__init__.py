"""Measuring the ranking on labelled collections."""
