// Many tiles in one image, as `views.sheet` describes them: {url or file, count, height, width, limit}.
const fetched = new Map();
const MOST_FETCHED = 40;

// Null if the file has gone, which means that a newer answer has replaced it and is on its way.
async function download(url, triesLeft = 5) {
  try {
    const response = await fetch(url);
    return response.ok ? await createImageBitmap(await response.blob()) : null;
  } catch {
    await new Promise((resume) => setTimeout(resume, 1000)); // weak Wi-Fi
    return triesLeft ? download(url, triesLeft - 1) : null;
  }
}

class Gone extends Error {}

// For `.catch`: an update whose files have gone gets nothing.
function unlessGone(error) {
  if (error instanceof Gone) return [];
  throw error;
}

function fetchImage(url) {
  if (!fetched.has(url)) {
    const image = download(url).then((found) => found ?? Promise.reject(new Gone()));
    image.catch(() => fetched.delete(url));
    fetched.set(url, image);
    if (fetched.size > MOST_FETCHED) fetched.delete(fetched.keys().next().value);
  }
  return fetched.get(url);
}

class Sheet {
  static async load(about) {
    return about && Object.assign(new Sheet(), about, { image: await (about.url ? fetchImage(about.url) : decodeImage(about.file)) });
  }

  // Enlarged pixels stay sharp.
  draw(context, index, x, y, width, height) {
    const columns = this.image.width / this.width;
    context.imageSmoothingEnabled = width * devicePixelRatio < this.width;
    context.drawImage(this.image, (index % columns) * this.width, Math.floor(index / columns) * this.height,
      this.width, this.height, x, y, width, height);
  }

  // Make a canvas hold one tile, or the whole sheet.
  fill(canvas, index = null) {
    const { width, height } = index === null ? this.image : this;
    const context = Object.assign(canvas, { width, height }).getContext("2d");
    if (index === null) context.drawImage(this.image, 0, 0);
    else this.draw(context, index, 0, 0, width, height);
    return canvas;
  }
}

// A style that lays a box [left, top, right, bottom] over a parent of this size.
const boxStyle = ([left, top, right, bottom], width, height) =>
  `left:${100 * left / width}%;top:${100 * top / height}%;width:${100 * (right - left) / width}%;height:${100 * (bottom - top) / height}%`;

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
