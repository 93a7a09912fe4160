"""Rows for `components/detection/costs.js`, the table that sets methods' costs side by side."""

from typing import TYPE_CHECKING, Any

from cnnviz.i18n import _

if TYPE_CHECKING:
    from cnnviz.detection.regions.cost import Cost


def table(costs: dict[str, "Cost"]) -> dict[str, Any]:
    """`costs` are by the method's title."""
    return {
        "head": [_("Method"), _("Network runs"), _("Multiplications"), _("Measured time")],
        "rows": [
            {
                "title": title,
                "cells": [
                    [cost.passes, f"{cost.passes:,}"],
                    [cost.multiplications, _("{count:,.1f} million").format(count=cost.multiplications / 1e6)],
                    [cost.seconds, _("{count:,.1f} ms").format(count=1000 * cost.seconds)],
                ],
            }
            for title, cost in costs.items()
        ],
    }
