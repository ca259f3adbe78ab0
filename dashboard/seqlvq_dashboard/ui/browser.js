// The window's side of browser.py.

const KEYS = new Set([" ", "ArrowLeft", "ArrowRight", "Escape"])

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
