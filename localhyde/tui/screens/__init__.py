"""The search screen, and the dialogs that open over it."""
