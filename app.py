"""Navigation and routes. Start with `streamlit run app.py` or `cnnviz serve`."""

import streamlit as st

from cnnviz.server import live, startup
from cnnviz.ui import frame


def main() -> None:
    frame.run()


if __name__ == "__main__":  # Streamlit's AppTest runs the file as a plain script
    main()
else:
    app = st.App(main, lifespan=startup.lifespan, routes=[live.route(st.get_option("server.baseUrlPath"))])
