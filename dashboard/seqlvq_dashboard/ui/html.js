// Keeps the DOM equal to the tree of html.py: [tag, attributes, children], text, or null.
//
// A field takes its value from the tree, except while the user has it: a text field while it is
// typed in, a slider while it is dragged, and any field until the server has answered its change.
// So a refused value is put back without any view having to ask for that.

const SVG = new Set(["svg", "path"])
const FIELDS = "input, select"

// Pasted text outlives its dialog and a reload, as far as the tab's storage has room.
let draft = ""
function keepDraft(area) {
  const name = `seqlvq ${location.pathname} draft`
  try {
    draft ||= sessionStorage.getItem(name) ?? ""
  } catch {}
  area.value = draft
  area.addEventListener("input", () => {
    draft = area.value
    try {
      sessionStorage.removeItem(name)
      sessionStorage.setItem(name, draft)
    } catch {}
  })
}

export function render({model, view}) {
  model.get_child("slots") // tells Panel to render again when a slot is added
  const root = document.createElement("div")
  root.className = "root"
  let dragged = null
  let serial = 0 // of the last message sent

  function patchChildren(parent, nodes) {
    nodes.forEach((node, index) => {
      const old = parent.childNodes[index]
      const now = Array.isArray(node) ? patchElement(old, ...node) : patchText(old, `${node ?? ""}`)
      if (!old) parent.append(now)
      else if (now !== old) old.replaceWith(now)
    })
    while (parent.childNodes.length > nodes.length) parent.lastChild.remove()
  }

  function patchText(old, text) {
    if (old?.nodeType !== Node.TEXT_NODE) return document.createTextNode(text)
    if (old.data !== text) old.data = text
    return old
  }

  function patchElement(old, tag, attributes, children) {
    const {value, ...rest} = attributes
    const element = isSame(old, tag, rest) ? old : create(tag)
    for (const name in element.given) if (!(name in rest)) element.removeAttribute(name)
    for (const name in rest) {
      if (element.given[name] !== rest[name]) element.setAttribute(name, rest[name])
    }
    if (rest.role === "button") element.tabIndex = 0
    element.given = rest
    element.wanted = value
    if ("slot-index" in rest) {
      const child = model.get_child("slots")[rest["slot-index"]]
      if (child && child.parentNode !== element) element.replaceChildren(child)
    } else {
      patchChildren(element, children)
    }
    showValue(element)
    return element
  }

  function isSame(old, tag, attributes) {
    if (old?.localName !== tag || old.given["slot-index"] !== attributes["slot-index"]) return false
    return !old.matches(FIELDS) || old.given.on === attributes.on
  }

  function showValue(element) {
    const typing = element.type === "text" && element.getRootNode().activeElement === element
    if (element === dragged || element.sent > model.content.answered) return
    const untouched = element.entered === element.value // since it was entered
    element.entered = undefined
    if (typing && !untouched) return
    if (element.type === "checkbox") element.checked = "checked" in element.given
    else if (element.wanted !== undefined && element.value !== `${element.wanted}`) {
      element.value = element.wanted
    }
  }

  function create(tag) {
    const element = SVG.has(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag)
    element.given = {}
    if (tag === "dialog") { // modal for as long as it is in the tree
      const close = () => send(element, element.given["on-close"])
      const open = () => {
        if (element.isConnected) element.showModal()
        else if (root.contains(element)) requestAnimationFrame(open) // the page is still loading
      }
      queueMicrotask(open)
      element.addEventListener("close", close)
      element.addEventListener("cancel", (event) => {
        event.preventDefault()
        close()
      })
      element.addEventListener("pointerdown", ({target}) => {
        if (target === element && !element.querySelector("textarea")) close()
      })
    }
    if (tag === "textarea") keepDraft(element)
    return element
  }

  function send(element, name = element.given?.on) {
    if (!name) return
    const value = element.type === "checkbox" ? element.checked : (element.value ?? "")
    element.entered = value
    element.sent = serial = Math.max(serial, model.content.answered) + 1
    model.send_msg({name, value, serial})
  }

  const listen = (type, act) => root.addEventListener(type, ({target}) => act(target))
  listen("click", (target) => {
    const element = target.closest("[on]")
    if (element && !element.matches(FIELDS)) send(element)
  })
  root.addEventListener("keydown", (event) => {
    const pressed = event.key === "Enter" || event.key === " "
    if (!pressed || event.defaultPrevented || event.target.role !== "button") return
    event.preventDefault()
    send(event.target)
  })
  listen("input", (target) => target.type === "range" && send(target))
  listen("change", (target) => target.type !== "range" && send(target))
  listen("focusout", (target) => target.given && setTimeout(() => showValue(target)))
  listen("pointerdown", (target) => (dragged = target.type === "range" ? target : null))
  for (const type of ["pointerup", "pointercancel"]) listen(type, () => (dragged = null))

  const draw = () => patchChildren(root, JSON.parse(model.content.tree))
  // Panel 1.12 lays a plot out again only if the whole page changes size, too.
  model.on("resize", () => view.compute_layout())
  model.on("content.tree", draw)
  model.on("content.answered", () => root.querySelectorAll(FIELDS).forEach(showValue))
  draw()
  return root
}
