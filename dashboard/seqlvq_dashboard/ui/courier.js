// The browser's side of courier.py.

export function render({model}) {
  let number = 0
  let stream = null
  const report = (text, worked) => model.send_msg({report: text, worked})

  function offer(files, pasted = false) {
    if (!files.length) return
    stream = new Blob(files)
    const names = files.map((file) => file.name)
    model.send_msg({offer: ++number, names, sizes: files.map((file) => file.size), pasted})
  }

  function pick() {
    const input = Object.assign(document.createElement("input"), {type: "file", multiple: true})
    input.addEventListener("change", () => offer([...input.files]))
    input.click()
  }

  function paste(button) {
    offer([new File([button.getRootNode().querySelector("textarea").value], "Pasted text")], true)
  }

  async function link() {
    try {
      await navigator.clipboard.writeText(location.href)
      report("The link is copied.", true)
    } catch {
      report("This browser lets no page copy. Take the link from the address bar.", false)
    }
  }

  // Browsers allow a file chooser or a copy only straight after a click.
  addEventListener("click", (event) => {
    const button = event.composedPath().find((node) => node.dataset?.courier)
    if (button) ({pick, paste, link})[button.dataset.courier](button)
  })
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return
      event.preventDefault()
      if (type === "drop") offer([...event.dataTransfer.files])
    })
  }

  model.on("msg:custom", async (message) => {
    if ("save" in message) {
      try {
        const blob = message.card ? await picture(message) : new Blob([message.content])
        const href = URL.createObjectURL(blob)
        Object.assign(document.createElement("a"), {href, download: message.save}).click()
        setTimeout(() => URL.revokeObjectURL(href), 60_000)
        report(`Downloaded ${message.save}`, true)
      } catch {
        report(`This browser could not make ${message.save}`, false)
      }
    } else if (message.of === number) {
      // A folder, or a file that has changed on disk, cannot be read.
      const chunk = await stream.slice(message.start, message.end).arrayBuffer().catch(() => null)
      model.send_msg({of: message.of, chunk})
    }
  })
}

// Keys, captions and alignments are elements, not plots, so the whole card is copied into an SVG.
async function picture({card: name, caption}) {
  const views = [...Bokeh.index.all_views()]
  const plots = new Map(views.filter((view) => view.canvas_view).map((view) => [view.el, view]))
  const card = views
    .flatMap((view) => [...(view.shadow_el?.querySelectorAll("section.card") ?? [])])
    .find((section) => section.ariaLabel === name)
  const sized = (tag, {width, height}) => {
    const element = document.createElement(tag)
    element.style.cssText = `display:flex;flex:none;width:${width}px;height:${height}px`
    return element
  }

  function flatten(node) {
    if (!(node instanceof Element)) return node.cloneNode()
    if (node.matches("style, link, [hidden], button.icon")) return ""
    if (plots.has(node)) {
      const src = plots.get(node).export("png").canvas.toDataURL()
      return Object.assign(sized("img", node.getBoundingClientRect()), {src})
    }
    const ours = node.given || node.matches(".root")
    const copy = ours ? node.cloneNode() : sized("div", node.getBoundingClientRect())
    if (node.matches("option:checked")) copy.setAttribute("selected", "")
    if (node.matches("input")) copy.setAttribute("value", node.value)
    copy.append(...[...(node.shadowRoot ?? node).childNodes].map(flatten))
    return copy
  }

  const page = getComputedStyle(document.documentElement)
  const {width, height} = card.getBoundingClientRect()
  const whole = {width: Math.ceil(width), height: Math.ceil(height + 3 * parseFloat(page.fontSize))}
  const root = Object.assign(sized("div", whole), {className: "root picture"})
  const sheet = document.createElement("style")
  sheet.textContent = [...card.getRootNode().styleSheets, ...card.getRootNode().adoptedStyleSheets]
    .flatMap((each) => [...each.cssRules].map((rule) => rule.cssText))
    .join("")
  const copy = flatten(card)
  copy.style.cssText = `flex:none;height:${height}px`
  const below = Object.assign(document.createElement("p"), {className: "caption"})
  below.textContent = caption
  root.append(sheet, copy, below)

  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg")
  const frame = svg.appendChild(document.createElementNS(svg.namespaceURI, "foreignObject"))
  for (const element of [svg, frame]) for (const key in whole) element.setAttribute(key, whole[key])
  svg.style.cssText = document.documentElement.style.cssText
  frame.append(root)
  const text = new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ")
  const image = new Image()
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`
  await image.decode()
  const canvas = new OffscreenCanvas(whole.width * devicePixelRatio, whole.height * devicePixelRatio)
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.convertToBlob()
}
