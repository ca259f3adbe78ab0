// Keeps the DOM equal to the tree of html.py: [tag, attributes, children], or text.

const SVG = new Set(["svg", "path"])
const FIELDS = new Set(["INPUT", "SELECT"])

export function render({model, el}) {
  model.get_child("slots") // tells Panel to render again when a slot is added

  function patchChildren(parent, nodes) {
    nodes.forEach((node, index) => {
      const old = parent.childNodes[index]
      const now = Array.isArray(node) ? patchElement(old, ...node) : patchText(old, String(node))
      if (now !== old) old ? old.replaceWith(now) : parent.append(now)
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
    const same = old?.localName === tag && old.given["slot-index"] === rest["slot-index"]
    const element = same ? old : create(tag)
    for (const name in element.given) if (!(name in rest)) element.removeAttribute(name)
    for (const name in rest) {
      if (element.given[name] !== rest[name]) element.setAttribute(name, rest[name])
    }
    element.given = rest
    if ("slot-index" in rest) {
      const child = model.get_child("slots")[rest["slot-index"]]
      if (child && child.parentNode !== element) element.replaceChildren(child)
    } else {
      patchChildren(element, children)
    }
    if (rest.type === "checkbox") element.checked = "checked" in rest
    else if (value !== undefined && !element.editing && element.value !== String(value)) {
      element.value = value
    }
    return element
  }

  function create(tag) {
    const element = SVG.has(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag)
    element.given = {}
    if (tag === "dialog") { // modal for as long as it is in the tree
      const close = () => model.send_msg({name: element.given["on-close"], value: ""})
      queueMicrotask(() => element.isConnected && element.showModal())
      element.addEventListener("close", close)
      element.addEventListener("cancel", (event) => (event.preventDefault(), close()))
      element.addEventListener("pointerdown", ({target}) => target === element && close())
    }
    return element
  }

  function send(element) {
    const value = element.type === "checkbox" ? element.checked : (element.value ?? "")
    if (element.given.on) model.send_msg({name: element.given.on, value})
  }

  const root = document.createElement("div")
  root.className = "root"
  root.addEventListener("click", ({target}) => {
    const element = target.closest("[on]")
    if (element && !FIELDS.has(element.tagName)) send(element)
  })
  root.addEventListener("input", ({target}) => {
    if (!target.given) return
    target.editing = true // the server must not overwrite what is being typed or dragged
    if (target.type === "range") send(target)
  })
  root.addEventListener("change", ({target}) => {
    if (!target.given) return
    target.editing = false
    if (target.type !== "range") send(target)
  })
  root.addEventListener("focusout", ({target}) => (target.editing = false))

  const draw = () => patchChildren(root, JSON.parse(model.tree))
  model.on("tree", draw)
  draw()
  return root
}
