"""Costs range over many powers of ten."""


def latex(value: float) -> str:
    """Three significant figures."""
    digits, _e, exponent = f"{value:.3g}".partition("e")
    return rf"{digits}{{\times}}10^{{{int(exponent)}}}" if exponent else digits
