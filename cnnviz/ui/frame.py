"""What surrounds every page: language, navigation, heading, the presenter switch and the address."""

from functools import cache

import streamlit as st

from cnnviz import i18n
from cnnviz.i18n import _
from cnnviz.paths import ASSETS
from cnnviz.ui import browser, catalogue, layout, lesson, link, settings


def run() -> None:
    wanted = (st.context.locale or "en").partition("-")[0]
    i18n.language.set(wanted if wanted in lesson.languages() else "en")

    pages = {"home": st.Page(catalogue.script("home"), title=_("Home"), default=True)}
    menu = {"": [pages["home"]]}
    for week, names in catalogue.WEEKS.items():
        for name in names:
            pages[name] = st.Page(
                catalogue.script(name), title=lesson.of(name).title, url_path=catalogue.url_path(name)
            )
        menu[_(week)] = [pages[name] for name in names]
    page = st.navigation(menu, position="top")
    name = next(name for name in pages if pages[name].url_path == page.url_path)

    st.set_page_config(f"{page.title} · cnnviz", _text("icon.svg"), layout="wide")
    link.open_page(name)
    _heading(lesson.of(name))
    with st.container(key="page"):
        layout.guarded(page.run)()
    link.update_address()


def _heading(text: lesson.Lesson) -> None:
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(text.title, anchor=False, width="content")
        summary = st.empty()
        presenting = settings.toggle(_("Presenter"), "presenter", help=_("Large type for a projector"))
        summary.caption("" if presenting else text.summary)
    st.html(f"<style>{_styles()}{'html { font-size: 20px !important; }' if presenting else ''}</style>")


@cache
def _text(asset: str) -> str:
    return (ASSETS / asset).read_text("utf-8")


@cache
def _styles() -> str:
    return (browser.FOLDER.parent / "frame.css").read_text("utf-8")
