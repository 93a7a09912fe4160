import os

import segno
import streamlit as st

from cnnviz import classroom
from cnnviz.i18n import _

address = os.environ.get(classroom.ADDRESS) or (st.context.url or "").removesuffix("classroom")
left, right = st.columns([2, 3], gap="large", vertical_alignment="center")
left.image(
    segno.make(address, micro=False)
    .svg_inline(light="#fff", omitsize=True)
    .replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"'),
    width="stretch",
    alt=address,
)
with right.container(key="joining"):
    st.metric(_("Address"), address)
    st.metric(_("Join code"), classroom.join_code())
    st.markdown("\n\n".join(map(_, classroom.WARNING_ADVICE)))
