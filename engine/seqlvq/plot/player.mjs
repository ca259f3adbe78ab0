// Runs whenever the slider of a saved page moves, or its button is pressed.

const PLAYING_TIME = 12_000 // milliseconds at most, for all frames
let timer

export default function ({slider, button, sources, tables, titles, texts}, changed) {
  if (changed === button && button.active && slider.value === slider.end) slider.value = 0
  sources.forEach((source, k) => (source.data = {...source.data, ...tables[k][slider.value]}))
  titles.forEach((title, k) => (title.text = texts[slider.value][k]))

  if (slider.value === slider.end) button.active = false
  button.label = button.active ? "Pause" : "Play"
  clearTimeout(timer)
  if (button.active) timer = setTimeout(() => slider.value++, Math.min(600, PLAYING_TIME / slider.end))
}
