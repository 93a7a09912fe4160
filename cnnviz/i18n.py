"""Interface strings, in the language of the visitor being served."""

import gettext
from contextvars import ContextVar
from functools import cache

from cnnviz.paths import ASSETS

language: ContextVar[str] = ContextVar("language", default="en")


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("cnnviz", ASSETS / "translations", [code], fallback=True)


def _(message: str) -> str:
    """Translate a literal. Put values in afterwards: `_("{count} boxes").format(count=3)`."""
    return _catalogue(language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a module-level literal for translation; pass it to `_` where it is shown."""
    return message
