// Replays a finished run of gradient descent: the weights, their gradient, the output and the loss.
const [PLOT_WIDTH, PLOT_HEIGHT, MARGIN] = [300, 190, 36];
const scientific = (value) => (value >= 0.01 && value < 1e5 ? number(value, 3) : value.toExponential(1).replace("-", "−"));

class View {
  constructor(root) {
    this.player = new Player((index) => this.show(index), 140);
    this.titles = {};
    const titled = (name, ...content) => el("div", { class: name }, (this.titles[name] = el("div", { class: "title" })), content);
    for (const name of ["input", "wanted", "output"]) this[name] = el("canvas", { class: "sharp", role: "img" });
    for (const name of ["target", "weights", "gradient"]) this[name] = new NumberGrid(3, 3);
    this.plot = svg("svg", { viewBox: `0 0 ${PLOT_WIDTH} ${PLOT_HEIGHT}`, role: "img" });
    [this.verdict, this.key] = [el("div", { class: "verdict" }), el("div")];
    root.append(this.player.node, el("div", { class: "table" },
      titled("input", this.input), titled("target", this.target.node), titled("wanted", this.wanted, this.key),
      titled("loss", this.plot, this.verdict),
      titled("gradient", this.gradient.node), titled("weights", this.weights.node), titled("output", this.output)));
  }

  destroy() {
    this.player.pause();
  }

  async update(data) {
    this.latest = data;
    const [input, film] = await Promise.all([decodeImage(data.input), decodeImage(data.film)]);
    if (data !== this.latest) return;
    const isNew = data.run !== this.data?.run;
    Object.assign(this, { data, film });
    for (const [name, title] of Object.entries(this.titles)) title.textContent = data.text[name];
    for (const name of ["input", "wanted", "output"]) this[name].ariaLabel = data.text[name];
    this.plot.ariaLabel = data.text.steps;
    Object.assign(this.input, { width: input.width, height: input.height }).getContext("2d").drawImage(input, 0, 0);
    this.drawFrame(this.wanted, 0);
    this.key.replaceChildren(legend(data.limit));
    this.heaviest = 1.5 * Math.min(20, largest(data.weights.values.subarray(-9)));
    if (data.target) this.target.setSigned((y, x) => data.target.values[3 * y + x], this.heaviest);
    else this.target.each((y, x, cell) => { this.target.set(y, x, null); cell.textContent = "?"; });
    this.drawCurve();
    this.player.configure(data.steps.values.length, data.text, (index) => `${data.text.step} ${data.steps.values[index]}`);
    if (isNew) this.player.jump(Infinity);
    if (isNew && !matchMedia("(prefers-reduced-motion)").matches) this.player.play();
  }

  drawFrame(canvas, index) {
    const height = this.film.height / (this.data.steps.values.length + 1);
    Object.assign(canvas, { width: this.film.width, height }).getContext("2d").drawImage(this.film, 0, -index * height);
  }

  // Both axes are logarithmic, as the checkpoints are.
  drawCurve() {
    const logs = Array.from(this.data.losses.values, (loss) => Math.log10(Math.max(loss, 1e-12)));
    const high = Math.ceil(Math.max(...logs)), low = Math.min(Math.floor(Math.min(...logs)), high - 1);
    const x = (step) => MARGIN + (PLOT_WIDTH - MARGIN - 16) * Math.log(1 + step) / Math.log(logs.length);
    const y = (log) => 8 + (PLOT_HEIGHT - 42) * (high - log) / (high - low);
    this.place = (step) => [x(step), y(logs[step])];
    const every = Math.ceil((high - low) / 5);
    const levels = Array.from({ length: Math.floor((high - low) / every) + 1 }, (_, i) => high - i * every);
    this.plot.replaceChildren(
      ...levels.flatMap((log) => [
        svg("line", { x1: MARGIN, x2: PLOT_WIDTH - 16, y1: y(log), y2: y(log) }),
        svg("text", { x: MARGIN - 4, y: y(log) + 4, "text-anchor": "end" }, "10", svg("tspan", { dy: -4, "font-size": 9 }, number(log)))]),
      ...[0, 10, 100, 1000].filter((step) => step < logs.length).map((step) => svg("text", { x: x(step), y: PLOT_HEIGHT - 18, "text-anchor": "middle" }, step)),
      svg("text", { x: (PLOT_WIDTH + MARGIN) / 2, y: PLOT_HEIGHT - 3, "text-anchor": "middle" }, this.data.text.steps),
      svg("polyline", { points: logs.map((_, step) => this.place(step)).join(" ") }),
      (this.dot = svg("circle", { r: 5 })));
  }

  show(index) {
    const { weights, gradients, steps, losses, errors, text } = this.data;
    const step = steps.values[index], gradient = gradients.values.subarray(9 * index, 9 * index + 9);
    this.weights.setSigned((y, x) => +weights.values[9 * index + 3 * y + x].toFixed(2), this.heaviest);
    this.gradient.setSigned((y, x) => +gradient[3 * y + x].toFixed(2), 1.5 * largest(gradients.values.subarray(0, 9)));
    this.drawFrame(this.output, index + 1);
    const [cx, cy] = this.place(step);
    fill(this.dot, { cx, cy }, []);
    this.titles.loss.textContent = format(text.loss, { loss: scientific(losses.values[step]) });
    this.verdict.textContent = format(text.error, { error: scientific(errors.values[index]) });
  }
}
