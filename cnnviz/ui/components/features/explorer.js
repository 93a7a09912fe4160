// The overview on top; below it, for each side of a comparison, the layer's channels and the chosen one.
class View {
  constructor(root, host) {
    Object.assign(this, { root, host, sides: [] });
    this.overview = new Overview((layer) => host.send({ layer }));
    [this.predictions, this.body] = [el("div", { class: "predictions" }), el("div", { class: "sides" })];
    root.append(el("div", { class: "top" }, this.overview.node, this.predictions), this.body);
  }

  newSide() {
    const choice = (channel) => ({ layer: this.data.layer.name, channel });
    const grid = new ChannelGrid((channel) => this.host.send(choice(channel)));
    const channel = new ChannelView(() => this.host.send({ ...choice(this.data.channel), switch: true }), (unit) => this.point(unit));
    const title = el("div", { class: "title layer" });
    return { grid, channel, title, node: el("div", { class: "side" }, el("div", {}, title, grid.node), channel.node) };
  }

  async update(data) {
    this.latest = data;
    const loading = data.sides.map((side) => Promise.all([Sheet.load(side.sheet), ChannelView.load(side.detail)]));
    const [previews, ...loaded] = await Promise.all([Sheet.load(data.network.previews), ...loading]).catch(unlessGone);
    if (data !== this.latest || !previews) return;
    const { layer, channel, order, off, text } = (this.data = data);
    this.overview.show(data.network, previews, loaded[0][1].picture, text);
    if (!this.host.pending) this.overview.mark(layer.name, data.offLayers);
    this.predictions.replaceChildren(...data.sides.filter((side) => side.prediction.length).map((side) =>
      el("div", {}, el("div", { class: "title" }, side.title || text.prediction), predictionBars(side.prediction, text))));

    while (this.sides.length > loaded.length) this.sides.pop().node.remove();
    while (this.sides.length < loaded.length) this.body.append(this.sides[this.sides.push(this.newSide()) - 1].node);
    this.root.classList.toggle("comparing", loaded.length > 1);
    this.sides.forEach((side, index) => {
      const { title, dead, negative } = data.sides[index], [sheet, detail] = loaded[index];
      side.title.replaceChildren(title && `${title}: `, `${layer.name} `, el("span", {}, layer.about));
      side.grid.show({ sheet, order, dead: data.filters ? null : dead, off, chosen: channel, negative, pictures: data.filters, text });
      side.channel.show(detail, layer, channel, text);
    });
    this.point(loaded[0][1].peak);
  }

  point(unit) {
    for (const { channel } of this.sides) channel.point(unit);
  }
}
