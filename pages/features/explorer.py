import streamlit as st

from cnnviz.features import snippets
from cnnviz.i18n import _
from cnnviz.ui import catalogue, layout, lesson, picker, settings
from cnnviz.ui.features import explorer, networks

picture = picker.picture("photo_cat")
stage, panel = layout.stage_and_panel()
with panel:
    choice = networks.choose()
    network, is_shared = choice.network, not choice.source.is_file
    display = explorer.display_controls(network)
    is_live = settings.toggle(_("Live from the camera"), "live")
    rivals = {"none": _("Nothing"), "picture": _("A second picture"), "random": _("Random weights")}
    rival = settings.menu(_("Compare with"), "compare", rivals, disabled=is_live)
    second = picker.picture("photo_kingfisher", role="second") if rival == "picture" and not is_live else picture
    off = explorer.switched_off(network)

with stage:
    if is_live:
        explorer.camera(network, display)
    else:
        title = _("Trained") if rival == "random" else _("First picture")
        sides = [explorer.side("first", title, network, is_shared, picture, off)]
        if rival == "picture":
            sides.append(explorer.side("second", _("Second picture"), network, is_shared, second, off))
        elif rival == "random":
            sides.append(explorer.side("second", _("Random weights"), network.untrained(), is_shared, picture, off))
        channel = str(explorer.draw(sides, display, off))
        with st.container(horizontal=True, vertical_alignment="center"):
            explorer.downloads(sides[0].recording, display)
            st.page_link(
                catalogue.script("features/units"),
                label=_("What does this channel look for?"),
                icon=":material/arrow_forward:",
                query_params=networks.address(choice)
                | {"view": "unit", "layer": display.layer.name, "channel": channel},
            )
        with panel:
            explorer.switches(sides[0], display.layer, off)

lesson.notes(snippets.for_maps(choice.source, network, picture.name, display.layer, display.before))
