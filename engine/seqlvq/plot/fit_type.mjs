// Scales a plot's numbers and names with its frame. Numbers too small to read give way.

const LEAST = 7 // pixels

export default function ({plot, width, height, most, texts, sizes, axes, names}) {
  requestAnimationFrame(() => {
    const {inner_width, inner_height} = plot.properties
    if (inner_width.is_unset || inner_height.is_unset) return
    const scale = Math.min(plot.inner_width / width, plot.inner_height / height)
    texts.forEach((glyph, k) => {
      const size = Math.min(sizes[k] * scale, 1.2 * most)
      const style = {text_font_size: `${size.toFixed(1)}px`, text_alpha: size < LEAST ? 0 : 1}
      glyph.setv(style, {sync: false})
    })
    const fitting = Math.max(Math.min(most, (0.85 * plot.inner_height) / names), LEAST)
    for (const axis of axes) {
      axis.setv({major_label_text_font_size: `${Math.floor(fitting)}px`}, {sync: false})
    }
  })
}
