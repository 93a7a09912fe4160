const View = Gallery;
