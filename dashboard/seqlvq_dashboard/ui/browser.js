// The window's side of browser.py.

const KEYS = new Set([" ", "ArrowLeft", "ArrowRight", "Escape"])
// Safari allows 100 changes of the address in 30 s: here it is a burst, and then two a second.
const ADDRESS_BURST = 30
const NARROW = 900 // pixels, as in narrow.css
const STALLED = 4 // heartbeats without an answer, of which there is one a second
const GIVEN_UP = 60

export function render({model}) {
  followTheme(model)
  acknowledgeFrames(model)
  sendKeys(model)
  keepTab(model)
  watchConnection(model)
}

let connected = true
function tell(model, message) {
  if (connected) model.send_msg(message)
}

function followTheme(model) {
  const viewport = {name: "viewport", content: "width=device-width, initial-scale=1"}
  document.head.append(Object.assign(document.createElement("meta"), viewport))
  let said = ""
  function apply() {
    const fitting = Math.max(13, Math.min(innerWidth / 110, innerHeight / 60))
    const pixels = Math.round(fitting * (model.large ? 1.25 : 1))
    const style = `${model.colours};font-size:${pixels}px;background:var(--page)`
    document.documentElement.style.cssText = style
    const size = [pixels, innerWidth < NARROW]
    if (`${size}` !== said) tell(model, {size})
    said = `${size}`
  }
  model.on(["colours", "large"], apply)
  addEventListener("resize", apply)
  apply()
}

function acknowledgeFrames(model) {
  model.on("frame", () => {
    const frame = model.frame
    const send = () => {
      clearTimeout(timer)
      cancelAnimationFrame(request)
      tell(model, {painted: frame})
    }
    const timer = setTimeout(send, 500) // a hidden tab gets no animation frames
    const request = requestAnimationFrame(send)
  })
}

// A dialog, a text field, or a control reached with the Tab key, keeps the keys for itself.
function sendKeys(model) {
  let tabbing = false
  addEventListener("pointerdown", () => (tabbing = false), true)

  function ourKey(event) {
    const target = event.composedPath()[0]
    const typing = target.matches?.("textarea, input:not([type=range], [type=checkbox])")
    if (model.modal || event.altKey) return null
    if (event.key === "Escape") return event.key
    if (typing) return null
    if (event.ctrlKey || event.metaKey) {
      return event.key.toLowerCase() === "z" ? (event.shiftKey ? "Redo" : "Undo") : null
    }
    const taken = tabbing && target !== document.body
    return KEYS.has(event.key) && !taken ? event.key : null
  }

  addEventListener("keydown", (event) => {
    if (event.key === "Tab") tabbing = true
    const key = ourKey(event)
    if (!key) return
    event.preventDefault()
    if (!(event.repeat && key === " ")) tell(model, {key})
  }, true)
  addEventListener("keyup", (event) => ourKey(event) && event.preventDefault())
}

// A browser may deny a page its storage. Each page is then a new tab to the server.
function stored(kind, name, value) {
  try {
    if (value !== undefined) window[kind].setItem(name, JSON.stringify(value))
    return JSON.parse(window[kind].getItem(name))
  } catch {
    return value ?? null
  }
}

// The address leads back to the run, and the tab's own storage to the whole session.
function keepTab(model) {
  const name = `seqlvq ${location.pathname} ${window.name}` // a notebook's frames share a tab
  const browser =
    stored("localStorage", "seqlvq") ??
    stored("localStorage", "seqlvq", crypto.getRandomValues(new Uint32Array(3)).join(""))
  const before = stored("sessionStorage", name) ?? {key: ""}
  tell(model, {hello: [browser, before.key, before.query === location.search, !!before.guarded]})

  let allowed = ADDRESS_BURST
  function note() {
    if (allowed > 0 && model.query && `?${model.query}` !== location.search) {
      history.replaceState(null, "", `?${model.query}`)
      allowed--
    }
    stored("sessionStorage", name, {key: model.key, query: location.search, guarded: model.guarded})
  }
  model.on(["key", "query", "guarded"], note)
  setInterval(() => allowed < ADDRESS_BURST && (allowed++, note()), 500)
  addEventListener("beforeunload", (event) => model.guarded && !leaving && event.preventDefault())
}

let leaving = false
function reload() {
  leaving = true
  location.reload()
}

// A new page is the one way back: it finds the session, or else follows the address.
function watchConnection(model) {
  const banner = document.createElement("p")
  Object.assign(banner, {popover: "manual", role: "alert", className: "seqlvq-banner"})
  const style = document.createElement("style")
  style.textContent = `
    .seqlvq-banner { inset: auto 0 0; width: auto; margin: 0; padding: .8rem 1rem; border: 0;
      font: 1.1rem system-ui; background: var(--bad); color: var(--card) }
    .seqlvq-banner::backdrop { background: #8889; backdrop-filter: grayscale(1) }`
  document.documentElement.append(style, banner)
  function show(text) {
    banner.textContent = text
    banner.togglePopover(Boolean(text))
  }

  let beat = 0
  const heart = setInterval(() => {
    const silent = beat - model.echo
    if (silent >= GIVEN_UP) return reconnect()
    if (silent >= STALLED) show(`seqlvq has not answered for ${silent} seconds. Still waiting…`)
    tell(model, {beat: ++beat})
  }, 1000)
  model.on("echo", () => show(""))

  async function reconnect() {
    if (document.body.inert) return
    clearInterval(heart)
    document.body.inert = true
    show("The connection to seqlvq is lost. This page goes on by itself once the server answers.")
    while (!(await answers())) await new Promise((resolve) => setTimeout(resolve, 1000))
    reload()
  }
  model.document.on_event("connection_lost", () => {
    connected = false
    // Firefox drops the connection as the user leaves, and a reload would hold them back.
    setTimeout(reconnect, 300)
  })
  model.on("ended", reload)
}

function answers() {
  const options = {cache: "no-store", signal: AbortSignal.timeout(3000)}
  return fetch("liveness", options).then(
    (response) => response.ok,
    () => false,
  )
}
