"""The two palettes. app.tcss says what is drawn in which colour."""

from textual.theme import Theme

DARK = Theme(
    "dark",
    primary="#7aa2f7",
    secondary="#bb9af7",
    accent="#ffc777",
    warning="#ff9e64",
    error="#f7768e",
    success="#9ece6a",
    foreground="#d5dbf5",
    background="#1a1b26",
    surface="#222436",
    panel="#2f334d",
)
LIGHT = Theme(
    "light",
    primary="#1f5fbf",
    secondary="#7847bd",
    accent="#a34a00",
    warning="#a85400",
    error="#c02640",
    success="#2f7527",
    foreground="#24292f",
    background="#fcfcfa",
    surface="#f0f1f3",
    panel="#dde4f0",
    dark=False,
)
