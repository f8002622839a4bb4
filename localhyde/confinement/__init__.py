"""Keeping what a process has read inside it: the network ban, the passphrase and crash reports."""
