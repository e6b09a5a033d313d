// The browser's half of the viewer. One gesture is in flight at a time, and what the mouse does meanwhile is summed
// into the next, so a slow scene never builds a queue.

const WHEEL_REST_MS = 200;
const DOUBLINGS_PER_WHEEL_UNIT = [1 / 400, 1 / 12, 1]; // by deltaMode: pixels, lines, pages

function element(parent, tag, style = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.style.cssText = style;
  return child;
}

function layOut(el) {
  const root = element(el, "div", "display:flex;flex-wrap:wrap;gap:12px;align-items:start;font:12px sans-serif");
  root.className = "gbuffer-viewer tex2jax_ignore mathjax_ignore";
  const figure = element(root, "div", "max-width:100%");
  const image = element(figure, "img", "display:block;width:100%;cursor:crosshair;touch-action:none");
  image.draggable = false;
  const bar = element(figure, "div", "display:flex;flex-wrap:wrap;gap:4px 8px;align-items:center;margin-top:4px");
  const [menu, legend] = [element(bar, "select"), element(bar, "span")];
  menu.ariaLabel = "buffer";
  element(figure, "div", "margin-top:4px;opacity:0.6").textContent = "drag: orbit, shift-drag: pan, scroll: zoom";
  const table = element(root, "div", "display:grid;grid-template-columns:auto 40ch;gap:0 1em;font:11px monospace");
  table.className = "gbuffer-readout";
  return { figure, image, menu, legend, table };
}

function gestures(model, table) {
  let pending = null;
  let waiting = false;
  function flush() {
    if (waiting || !pending) return;
    model.send(pending);
    [waiting, pending] = [true, null];
  }
  model.on("msg:custom", ({ rows }) => {
    if (rows.length) table.replaceChildren();
    for (const text of rows.flat()) element(table, "span", "white-space:pre-wrap").textContent = text;
    table.style.opacity = rows.length ? 1 : 0.4;
    waiting = false;
    flush();
  });
  return (latest, motions = {}) => {
    pending = { ...pending, ...latest };
    for (const [name, amounts] of Object.entries(motions)) {
      pending[name] = amounts.map((amount, i) => amount + (pending[name]?.[i] ?? 0));
    }
    flush();
  };
}

function followMouse(image, send) {
  let last = null;
  let rest;
  function cursor(event) {
    const box = image.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  }
  image.onpointerdown = (event) => {
    if (event.button !== 0) return;
    image.setPointerCapture(event.pointerId);
    last = event;
  };
  image.onpointermove = (event) => {
    if (!last) return send({ cursor: cursor(event) });
    const drag = [event.clientX - last.clientX, event.clientY - last.clientY].map((d) => d / image.clientHeight);
    last = event;
    send({ draw: "draft" }, { [event.shiftKey ? "pan" : "turn"]: drag });
  };
  image.onlostpointercapture = () => {
    send({ draw: "full", cursor: cursor(last) });
    last = null;
  };
  image.onwheel = (event) => {
    event.preventDefault();
    send({ draw: "draft" }, { zoom: [-event.deltaY * DOUBLINGS_PER_WHEEL_UNIT[event.deltaMode]] });
    clearTimeout(rest);
    rest = setTimeout(() => send({ draw: "full", cursor: cursor(event) }), WHEEL_REST_MS);
  };
}

function render({ model, el }) {
  const { figure, image, menu, legend, table } = layOut(el);
  function watch(name, show) {
    model.on(`change:${name}`, () => show(model.get(name)));
    show(model.get(name));
  }
  watch("_size", ([width, height]) => {
    figure.style.width = `${width}px`;
    image.style.aspectRatio = `${width} / ${height}`;
  });
  watch("_names", (names) => {
    menu.replaceChildren(...names.map((name) => new Option(name, name, false, name === model.get("buffer"))));
  });
  watch("buffer", (name) => (menu.value = name));
  watch("_legend", (text) => (legend.textContent = text));
  watch("_picture", (bytes) => {
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(new Blob([bytes]));
  });
  menu.onchange = () => {
    model.set("buffer", menu.value);
    model.save_changes();
  };
  followMouse(image, gestures(model, table));
  return () => URL.revokeObjectURL(image.src);
}

export default { render };
