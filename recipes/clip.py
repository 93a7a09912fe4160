"""Make assets/samples/clip.mp4: a camera move across three of the sample photos."""

import av
import cv2
import numpy as np

from cnnviz import images, samples

WIDTH, HEIGHT, RATE, SECONDS_EACH = 640, 480, 24, 3

with av.open(samples.CLIP, "w", options={"movflags": "faststart"}) as clip:
    stream = clip.add_stream("libx264", RATE, {"crf": "31", "preset": "slow"}, width=WIDTH, height=HEIGHT)
    for name in ("photo_living_room", "photo_giraffes", "photo_cows"):
        photo = images.load(samples.path(name))
        scale = 1.08 * max(WIDTH / photo.shape[1], HEIGHT / photo.shape[0])
        photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        slack_y, slack_x = photo.shape[0] - HEIGHT, photo.shape[1] - WIDTH
        for along in np.linspace(0, 1, RATE * SECONDS_EACH):
            centre = (WIDTH / 2 + along * (slack_x - 1), HEIGHT / 2 + slack_y / 2)
            clip.mux(stream.encode(av.VideoFrame.from_ndarray(cv2.getRectSubPix(photo, (WIDTH, HEIGHT), centre))))
    clip.mux(stream.encode())
