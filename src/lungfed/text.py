"""Text formatting that any layer may use."""


def format_duration(seconds: float) -> str:
    """Format a time estimate coarsely, in seconds, minutes or hours."""
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def format_area(mm2: float) -> str:
    return f"{mm2:,.0f} mm²" if mm2 >= 100 else f"{mm2:.3g} mm²"


def escape_spreadsheet_text(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
