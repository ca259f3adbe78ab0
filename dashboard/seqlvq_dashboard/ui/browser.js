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

function followTheme(model) {
  let said = ""
  function apply() {
    const fitting = Math.max(13, Math.min(innerWidth / 110, innerHeight / 60))
    const pixels = Math.round(fitting * (model.large ? 1.25 : 1))
    const style = `${model.colours};font-size:${pixels}px;background:var(--page)`
    document.documentElement.style.cssText = style
    const size = [pixels, innerWidth < NARROW]
    if (`${size}` !== said) model.send_msg({size})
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
      model.send_msg({painted: frame})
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
    if (!(event.repeat && key === " ")) model.send_msg({key})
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
  model.send_msg({hello: [browser, before.key, before.query === location.search, !!before.guarded]})

  let allowed = ADDRESS_BURST
  function note() {
    if (allowed > 0 && model.query && `?${model.query}` !== location.search) {
      history.replaceState(null, "", `?${model.query}`)
      allowed--
    }
    stored("sessionStorage", name, {key: model.key, query: location.search, guarded: model.guarded})
  }
  model.on(["key", "query", "guarded"], note)
  setInterval(() => {
    if (allowed === ADDRESS_BURST) return
    allowed++
    note()
  }, 500)
}

// Returns a function that shows a text across the page; "" hides it.
function makeBanner() {
  const banner = document.createElement("p")
  Object.assign(banner, {popover: "manual", role: "alert", className: "seqlvq-banner"})
  const style = document.createElement("style")
  style.textContent = `
    .seqlvq-banner { inset: auto 0 0; width: auto; margin: 0; padding: .8rem 1rem; border: 0;
      font: 1.1rem system-ui; background: var(--bad); color: var(--card) }
    .seqlvq-banner::backdrop { background: #8889; backdrop-filter: grayscale(1) }`
  document.documentElement.append(style, banner)
  return (text) => {
    banner.textContent = text
    banner.togglePopover(Boolean(text))
  }
}

// A new page is the one way back: it finds the session, or else follows the address.
function watchConnection(model) {
  const show = makeBanner()
  let beat = 0
  let beatAtLeaving = -1 // when the user last set out to leave
  let reloading = false

  const heart = setInterval(() => {
    const silent = beat - model.echo
    if (silent >= GIVEN_UP) return reconnect()
    if (silent >= STALLED) show(`seqlvq has not answered for ${silent} seconds. Still waiting…`)
    model.send_msg({beat: ++beat})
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

  function reload() {
    reloading = true
    location.reload()
  }
  model.on("ended", reload)

  addEventListener("leaving", (event) => { // from head.html
    beatAtLeaving = beat
    if (model.guarded && !reloading) event.preventDefault()
  })

  model.document.on_event("connection_lost", () => {
    stopSending(model.document)
    // Firefox drops the connection as the user leaves, and a reload would hold them back.
    const stayed = () => model.echo > beatAtLeaving
    setTimeout(() => stayed() && reconnect(), 300)
  })
}

// Neither a changed property nor an event of any model goes to the server from now on.
function stopSending({all_models}) {
  for (const model of all_models) {
    model.setv({syncable: false, subscribed_events: new Set()}, {silent: true})
  }
}

function answers() {
  const options = {cache: "no-store", signal: AbortSignal.timeout(3000)}
  return fetch("liveness", options).then(
    (response) => response.ok,
    () => false,
  )
}
