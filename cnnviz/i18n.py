"""Interface strings, in the language of the visitor being served."""

import gettext
import io
from contextvars import ContextVar
from functools import cache

from cnnviz.paths import ASSETS

LANGUAGES = {"en": "EN", "zh": "中文"}
FOLDER = ASSETS / "translations"

language: ContextVar[str] = ContextVar("language", default="en")


def nearest(wanted: str) -> str:
    """The first of ours in a locale such as "zh-CN" or an Accept-Language header, or else English."""
    codes = (choice.strip().lower().replace(";", "-").partition("-")[0] for choice in wanted.split(","))
    return next((code for code in codes if code in LANGUAGES), "en")


def _(message: str) -> str:
    """Translate a literal. Put values in afterwards: `_("{count} boxes").format(count=3)`."""
    return _catalogue(language.get()).gettext(message) if message else message


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a module-level literal for translation; pass it to `_` where it is shown."""
    return message


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Compiled on first use, so that the .po file is the only copy."""
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    with (FOLDER / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
