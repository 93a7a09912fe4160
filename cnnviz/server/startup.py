"""Settings of the server process that Streamlit's configuration cannot express."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser

from cnnviz import classroom
from cnnviz.server import jobs


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Starlette would spill any upload over 1 MB into a temporary file. Streamlit caps an upload's size.
    MultiPartParser.spool_max_size = sys.maxsize
    # Every visitor's thread gets its own OpenMP team; idle teams must sleep, not spin. Read when torch loads.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if classroom.is_on():
        os.environ["HF_HUB_OFFLINE"] = "1"
        # Many visitors keep the cores busy by themselves, so each one's work gets few threads.
        os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // 4)))
    yield
    jobs.COMPUTE.cancel_all()
    jobs.DOWNLOADS.cancel_all()
