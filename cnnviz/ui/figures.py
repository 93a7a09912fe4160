"""Plotly figures in the app's style."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def chart(figure: go.Figure, *, key: str, height: int = 280, **options: Any) -> Any:
    """Show a figure with tight margins, its legend on top and no toolbar. Plotly is 1.4 MB for a browser to fetch."""
    figure.update_layout(
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    )
    return st.plotly_chart(figure, key=key, height=height, config={"displayModeBar": False}, **options)
