"""Offer a model that is not on disk yet."""

import streamlit as st

from cnnviz import classroom, weights
from cnnviz.i18n import _
from cnnviz.server.jobs import DOWNLOADS
from cnnviz.ui import jobs


def ready(key: str) -> bool:
    """True if the model of `weights.FILES` is on disk. If not, draws a button that downloads it, with progress."""
    if weights.find(key):
        return True
    model, name = weights.FILES[key], f"download-{key}"
    if classroom.is_on():
        note_missing(_(model.title))
        return False
    job = jobs.current(name)
    label = _("Download {title} ({size:g} MB)").format(title=_(model.title), size=model.megabytes)
    if not (job and job.active) and st.button(label, key=name, icon=":material/cloud_download:"):
        jobs.start(name, lambda report: weights.fetch(key, report), DOWNLOADS)
        st.rerun()
    jobs.watch(name)
    return False


def note_missing(title: str) -> None:
    """In a classroom nobody can fetch a model from a page."""
    st.caption(_("{title} is not on the teacher's computer. `cnnviz download` fetches it.").format(title=title))
