"""The colours of a printed page. The groups' own are in figures.palette."""

INK = "#1c2430"
MUTED = "#59626f"
RULE = "#d5dae1"
FAINT = "#eceff3"
PAPER = "#ffffff"
NAVY = "#22385c"
CAUTION = "#8a5300"
ALERT = "#a4161a"


def tint(colour: str, strength: float) -> str:
    """The colour thinned with white."""
    channels = bytes.fromhex(colour.removeprefix("#"))
    return "#" + bytes(round(255 - strength * (255 - value)) for value in channels).hex()
