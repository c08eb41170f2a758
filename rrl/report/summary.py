"""An evaluation as a small table."""

from typing import Any


def evaluation_text(summary: dict[str, Any]) -> str:
    hidden = {"ends", "warning", "success_rate"} if "win_rate" in summary else {"ends", "warning"}
    lines = []
    for name, value in summary.items():
        if name in hidden or name.endswith("_ci"):
            continue
        form = "{:.1%}" if name.endswith("_rate") else "{:,}" if isinstance(value, int) else "{:,.2f}"
        interval = " to ".join(map(form.format, summary.get(f"{name}_ci", ())))
        lines.append(
            f"{name.replace('_', ' '):<14}{form.format(value):>12}" + (f"   (95%: {interval})" if interval else "")
        )
    ends = ", ".join(f"{end} {count:,}" for end, count in summary["ends"].items())
    return "\n".join([*lines, f"{'ended by':<14}{ends}"])
