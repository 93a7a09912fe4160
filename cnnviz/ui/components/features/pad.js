// A square to draw on with a mouse, a finger or the keyboard. `onChange(strokes)` is called while the pen moves;
// a stroke is [x, y, x, y, …], from 0 to 1 across the pad. `text` is `digits.pad_texts()`.
const PEN_WIDTH = 0.07, KEY_STEP = 0.05, LEAST_MOVE = 0.008, MOST_POINTS = 4000;

class Pad {
  constructor(onChange) {
    Object.assign(this, { onChange, strokes: [], pen: [0.5, 0.5] });
    this.canvas = el("canvas", {
      tabindex: 0, role: "application",
      onpointerdown: (event) => {
        if (!event.isPrimary || event.button) return;
        this.canvas.setPointerCapture(event.pointerId);
        this.lower(pointerIn(event, this.canvas));
      },
      onpointermove: (event) => event.isPrimary && this.stroke && this.move(pointerIn(event, this.canvas)),
      onlostpointercapture: () => (this.stroke = null),
      onkeydown: (event) => this.onKey(event),
      onblur: () => { this.stroke = null; this.cursor.hidden = true; },
    });
    this.cursor = el("i", { hidden: true });
    this.clear = el("button", { onclick: () => this.change([]) });
    this.undo = el("button", { onclick: () => this.change(this.strokes.slice(0, -1)) });
    this.node = el("div", { class: "pad" }, el("div", { class: "paper" }, this.canvas, this.cursor), el("div", { class: "row" }, this.clear, this.undo));
    new ResizeObserver(() => this.paint()).observe(this.canvas);
  }

  // Show these strokes or, until the pen touches the pad, an image.
  show(strokes, image, text) {
    if (!this.stroke) Object.assign(this, { strokes, image });
    [this.canvas.ariaLabel, this.clear.textContent, this.undo.textContent] = [text.pad, text.clear, text.undo];
    this.paint();
  }

  lower(point) {
    this.stroke = [];
    this.strokes.push(this.stroke);
    this.move(point);
  }

  move(point) {
    const [x, y] = this.stroke.slice(-2), isFull = this.strokes.flat().length >= 2 * MOST_POINTS;
    if (isFull || Math.hypot(point[0] - x, point[1] - y) < LEAST_MOVE) return;
    this.stroke.push(...point.map((place) => +place.toFixed(3)));
    this.change(this.strokes);
  }

  change(strokes) {
    Object.assign(this, { strokes, image: null });
    this.paint();
    this.onChange(strokes.map((stroke) => [...stroke]));
  }

  onKey(event) {
    const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [0, 0];
    if (!dx && !dy && event.key !== " ") return;
    event.preventDefault();
    this.pen = [clamp(this.pen[0] + dx * KEY_STEP, 0, 1), clamp(this.pen[1] + dy * KEY_STEP, 0, 1)];
    if (event.key !== " ") this.stroke && this.move(this.pen);
    else if (this.stroke) this.stroke = null;
    else this.lower(this.pen);
    this.cursor.hidden = false;
    this.cursor.style.cssText = `left:${100 * this.pen[0]}%;top:${100 * this.pen[1]}%`;
  }

  paint() {
    const { context, width, height } = clearedCanvas(this.canvas);
    if (this.image) context.drawImage(this.image, 0, 0, width, height);
    Object.assign(context, { strokeStyle: "#fff", lineWidth: PEN_WIDTH * width, lineCap: "round", lineJoin: "round" });
    for (const stroke of this.strokes) {
      context.beginPath();
      context.moveTo(stroke[0] * width - 0.01, stroke[1] * height); // so that a single point makes a dot
      for (let i = 0; i < stroke.length; i += 2) context.lineTo(stroke[i] * width, stroke[i + 1] * height);
      context.stroke();
    }
  }
}
