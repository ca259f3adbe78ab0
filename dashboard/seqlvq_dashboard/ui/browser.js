// The window's side of browser.py.

const KEYS = new Set([" ", "ArrowLeft", "ArrowRight", "Escape"])

// At every paint, Bokeh rewrites a style sheet for each glyph and axis, and asks the page's styles
// for an override of each colour and font. Here the sheets stay the same and there are no
// overrides, yet the browser would spend much of each frame working its styles out again.
Bokeh.require("core/dom").InlineStyleSheet.prototype._update = function (css) {
  if (this.el.textContent !== css) this.el.textContent = css
}
Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => ""
Object.defineProperty(Bokeh.require("models/plots/plot_canvas").PlotView.prototype, "base_font_size", {
  get: () => 13, // only for type in em, which no plot uses
})

// Bokeh keeps four more copies of each glyph up to date, for selected, unselected, muted and
// thinned data. No plot here ever shows one.
Bokeh.require("models/glyphs/glyph").GlyphView.prototype.set_base = function () {
  for (const step of ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"]) {
    this[step] = () => {}
  }
}

export function render({model}) {
  const page = document.documentElement

  let rem = 0
  function applyTheme() {
    const fitting = Math.max(13, Math.min(innerWidth / 110, innerHeight / 60))
    const pixels = Math.round(fitting * (model.large ? 1.25 : 1))
    page.style.cssText = `${model.colours};font-size:${pixels}px;background:var(--page)`
    if (pixels !== rem) model.send_msg({rem: (rem = pixels)})
  }
  model.on(["colours", "large"], applyTheme)
  addEventListener("resize", applyTheme)
  applyTheme()

  model.document.on_event("connection_lost", () => {
    const banner = document.createElement("p")
    banner.role = "alert"
    banner.textContent = "The connection to seqlvq is lost. Start it again, and reload the page."
    banner.style.cssText = `position:fixed;inset:auto 0 0;z-index:9;margin:0;padding:.6rem 1rem;
      font:1rem system-ui;background:var(--bad);color:var(--card)`
    document.body.append(banner)
  })

  const showQuery = () => model.query && history.replaceState(null, "", `?${model.query}`)
  model.on("query", showQuery)
  showQuery()

  // A hidden tab gets no animation frames, so a timer stands in.
  function acknowledge() {
    const frame = model.frame
    const send = () => {
      clearTimeout(timer)
      cancelAnimationFrame(request)
      model.send_msg({painted: frame})
    }
    const timer = setTimeout(send, 500)
    const request = requestAnimationFrame(send)
  }
  model.on("frame", acknowledge)
  acknowledge()

  // A text field, or a control reached with the Tab key, keeps the keys for itself.
  let tabbing = false
  addEventListener("pointerdown", () => (tabbing = false), true)
  function isOurs(event) {
    const target = event.composedPath()[0]
    const typing = target.matches?.("textarea, input:not([type=range], [type=checkbox])")
    const modified = event.ctrlKey || event.metaKey || event.altKey
    if (event.composedPath().some((node) => node.localName === "dialog")) return false
    return KEYS.has(event.key) && !typing && !modified && !(tabbing && target !== document.body)
  }
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") tabbing = true
    if (!isOurs(event)) return
    event.preventDefault()
    if (!(event.repeat && event.key === " ")) model.send_msg({key: event.key})
  })
  addEventListener("keyup", (event) => isOurs(event) && event.preventDefault())
}
