// Replays the Siamese network's training: the map of encodings, the cost and the one-shot accuracy.
const DIGIT = 28;
const [CHART_WIDTH, CHART_HEIGHT, LEFT, BOTTOM] = [300, 105, 32, 17];
const DIGIT_COLOURS = [...CATEGORIES.slice(0, 6), "#8c8c8c"]; // the seventh category, yellow, is too pale for strokes

// The sheet of white digits as coloured strokes on nothing, a colour to a row.
async function tintedSheet(url) {
  const image = await createImageBitmap(await (await fetch(url)).blob());
  const context = el("canvas", { width: image.width, height: image.height }).getContext("2d");
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  for (let i = 0; i < pixels.data.length; i += 4) pixels.data[i + 3] = pixels.data[i];
  context.putImageData(pixels, 0, 0);
  context.globalCompositeOperation = "source-atop";
  DIGIT_COLOURS.forEach((fillStyle, row) => Object.assign(context, { fillStyle }).fillRect(0, row * DIGIT, image.width, DIGIT));
  return context.canvas;
}

class View {
  constructor(root) {
    this.player = new Player((index) => this.show(index), 260);
    this.map = el("canvas", { role: "img" });
    [this.mapTitle, this.cost, this.accuracy] = [0, 1, 2].map(() => el("div", { class: "title" }));
    [this.violations, this.key] = [el("div", { class: "muted violations" }), el("div", { class: "key" })];
    this.charts = [0, 1].map(() => svg("svg", { viewBox: `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`, "aria-hidden": true }));
    root.append(this.player.node, el("div", { class: "training" }, el("div", {}, this.mapTitle, this.map),
      el("div", { class: "curves" }, this.cost, this.violations, this.charts[0], this.accuracy, this.key, this.charts[1])));
    this.resizer = new ResizeObserver(() => this.sheet && this.drawMap(this.player.index));
    this.resizer.observe(this.map);
  }

  destroy() {
    this.player.pause();
    this.resizer.disconnect();
  }

  async update(data) {
    const sheet = await (this.loading ??= tintedSheet(data.sheet));
    const isNew = data.run !== this.data?.run, isAtEnd = this.player.index === this.player.count - 1, hasGrown = data.steps.length > this.player.count;
    Object.assign(this, { data, sheet });
    this.map.ariaLabel = this.mapTitle.textContent = data.text.map;
    this.accuracy.textContent = data.text.accuracy;
    this.player.configure(data.steps.length, data.text, (index) => `${data.text.step} ${data.steps[index]}`);
    if (!isNew && !(isAtEnd && hasGrown)) return;
    if (matchMedia("(prefers-reduced-motion)").matches) return this.player.jump(Infinity);
    if (isNew) this.player.jump(0);
    this.player.play();
  }

  show(index) {
    const { costs, violations, seen, unseen, batch, text } = this.data;
    this.drawMap(index);
    this.cost.textContent = format(text.cost, { cost: number(costs[index]) });
    this.violations.textContent = violations ? format(text.violations, { count: violations[index], total: batch }) : "";
    const scores = [{ values: seen, label: text.seen, colour: CATEGORIES[0] }, { values: unseen, label: text.unseen, colour: CATEGORIES[1] }];
    this.key.replaceChildren(...scores.map(({ values, label, colour }) =>
      el("div", { class: "muted" }, el("i", { style: `background:${colour}` }), format(label, { percent: values[index] }))));
    this.drawChart(this.charts[0], [{ values: costs, colour: "var(--accent)" }], Math.ceil(Math.max(1, ...costs)), index);
    this.drawChart(this.charts[1], scores, 100, index);
  }

  drawMap(index) {
    const { context, width, height } = clearedCanvas(this.map), { points, perDigit } = this.data, count = points.shape[1];
    const size = clamp(width / 22, 16, 34), side = Math.min(width, height) - size;
    for (let i = 0; i < count; i++) {
      const [x, y] = points.values.subarray(2 * (index * count + i));
      context.drawImage(this.sheet, (i % perDigit) * DIGIT, Math.floor(i / perDigit) * DIGIT, DIGIT, DIGIT,
        (width - size) / 2 + (x / 254 - 0.5) * side, (height - size) / 2 + (y / 254 - 0.5) * side, size, size);
    }
  }

  // Steps are on a logarithmic axis, as the checkpoints are.
  drawChart(chart, series, top, index) {
    const { steps, lastStep } = this.data;
    const x = (step) => LEFT + (CHART_WIDTH - LEFT - 12) * Math.log1p(step) / Math.log1p(lastStep);
    const y = (value) => 6 + (CHART_HEIGHT - BOTTOM - 6) * (1 - value / top);
    chart.replaceChildren(
      ...[0, top / 2, top].flatMap((level) => [svg("line", { x1: LEFT, x2: x(lastStep), y1: y(level), y2: y(level) }),
        svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, level)]),
      ...[0, 10, 100, lastStep].map((step) => svg("text", { x: x(step), y: CHART_HEIGHT - 2, "text-anchor": "middle" }, step)),
      ...series.flatMap(({ values, colour }) => [
        svg("polyline", { points: values.map((value, i) => [x(steps[i]), y(value)]).join(" "), style: `stroke:${colour}` }),
        svg("circle", { cx: x(steps[index]), cy: y(values[index]), r: 4, style: `fill:${colour}` })]));
  }
}
