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

  // Safari on iOS tells an input nothing of the chosen files unless it is part of the page.
  const input = Object.assign(document.createElement("input"), {type: "file", multiple: true})
  input.hidden = true
  input.addEventListener("change", () => {
    offer([...input.files])
    input.value = "" // so that the same file can be chosen again
  })
  document.body.append(input)
  const pick = () => input.click()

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

  const incoming = new Map()
  function receive({number, chunk}) {
    const file = incoming.get(number)
    if (chunk) file.blob = new Blob([file.blob, chunk])
    if (!chunk || file.blob.size < file.size) {
      return model.send_msg({wants: number, start: file.blob.size})
    }
    incoming.delete(number)
    const href = URL.createObjectURL(file.blob)
    Object.assign(document.createElement("a"), {href, download: file.save}).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
    report(`Downloaded ${file.save}`, true)
  }

  model.on("msg:custom", async (message) => {
    if ("save" in message) incoming.set(message.number, {...message, blob: new Blob()})
    if ("number" in message) {
      receive(message)
    } else if (message.of === number) {
      // A folder, or a file that has changed on disk, cannot be read.
      const chunk = await stream.slice(message.start, message.end).arrayBuffer().catch(() => null)
      model.send_msg({of: message.of, chunk})
    }
  })
}
