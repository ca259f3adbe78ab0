// The window's side of browser.py.

const KEYS = new Set([" ", "ArrowLeft", "ArrowRight", "Escape"])

// Bokeh asks the page's styles for an override of every colour and font at every paint, which
// takes a third of a frame. This page sets none.
Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => ""

export function render({model}) {
  const page = document.documentElement

  let rem = 0
  function applyTheme() {
    const fitting = Math.max(13, Math.min(innerWidth / 110, innerHeight / 60))
    const pixels = Math.round(fitting * (model.large ? 1.3 : 1))
    page.style.cssText = `${model.colours};font-size:${pixels}px;background:var(--page)`
    if (pixels !== rem) model.send_msg({rem: (rem = pixels)})
  }
  model.on(["colours", "large"], applyTheme)
  addEventListener("resize", applyTheme)
  applyTheme()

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
