// What a student fills in.
// This file cannot be replaced: scanning rests on it.

#let small = 0.82em
#let frame = 0.5pt

// Reports where it stands, for the stored layout. Its size must be absolute.
#let spot(name, width, height, option: none, ..look) = block(width: width, height: height, breakable: false, ..look,
  place([#metadata((name, option, width.mm(), height.mm()))<spot>]))

// A framed spot as wide as the line.
#let wide(name, height) = block(breakable: false, layout(line => spot(name, line.width, height, stroke: frame)))

#let tick(name, option, size) = spot(name, size, size, option: option, stroke: frame)

#let labelled-tick(name, option, size) = box(grid(
  columns: 2, column-gutter: 0.6em, align: horizon, tick(name, option, size),
  option.replace(regex("^-"), "−"),
))

// The ticks of one answer, on a line.
#let ticks(name, options, size) = block(breakable: false, above: 0.8em, below: 0.8em,
  options.map(option => labelled-tick(name, option, size)).join(h(1.8em, weak: true)))

// The ticks of several answers, a column for each.
#let tick-columns(options, size, ..columns) = block(above: 0.8em, {
  set par(leading: 1.2em)
  columns.pos().map(((name, title)) => box(stack(
    spacing: 0.5em, text(small, title), ..options.map(option => labelled-tick(name, option, size)),
  ))).join(h(1.6em, weak: true))
})

// Multiple choice: a tick beside each statement.
#let statements(name, size, ..options) = grid(
  columns: (auto, 1.3em, 1fr), column-gutter: (0.8em, 0.3em), row-gutter: 0.3em, align: horizon,
  ..options.pos().map(((letter, words)) => (tick(name, letter, size), [#letter.], pad(y: 0.3em, words))).flatten(),
)

// Where a student writes who they are. It is one spot, with the empty name.
#let identity(height, name, id) = {
  set block(spacing: 0.4em)
  grid(columns: (2fr, 1fr), name, id)
  block(below: 0.8em, {
    place(dx: 200% / 3, line(angle: 90deg, length: height, stroke: frame))
    wide("", height)
  })
}

#let running-name(label) = grid(
  columns: (auto, 75mm), column-gutter: 0.5em, align: horizon, label, spot("", 70mm, 9mm, stroke: frame),
)

// In the compact layout, a part whose boxes are narrow has them beside its prompt.
#let row-part(letter, worth, prompt, kept: false, answers) = block(
  above: 0.7em, below: 0.7em, breakable: false, sticky: kept,
  grid(
    columns: (2.2em, 1fr, auto), align: horizon, [(#letter)],
    pad(right: 1em)[#prompt #box(text(small)[\[#worth\]])], answers,
  ),
)

#let working-line = 1.8em

#let room(lines) = block(above: 0pt, height: lines * working-line)

// Parts that no page break may come between. `lines` is the room after the last.
#let together(lines: 0, kept: false, close: false, parts) = block(
  width: 100%, breakable: false, sticky: kept, above: if close { 0.7em } else { 1.2em },
  below: 0.7em + lines * working-line * 2 / 3, parts,
)

#let formulas = grid.with(columns: (1fr, 1fr), column-gutter: 1em, row-gutter: 1.2em, align: horizon)

// A question's line on the answer sheet.
#let answer-line(number, ..parts) = block(
  width: 100%, above: 0pt, below: 0pt, inset: (y: 0.6em), stroke: (bottom: 0.4pt + luma(140)),
  {
    set par(leading: 0.6em, spacing: 0.6em)
    for (letter, is-small, is-tall, answers) in parts.pos() {
      let label = pad(y: 0.25em)[*#number*#letter]
      let part = grid(columns: (2.2em, if is-small { auto } else { 1fr }), align: (if is-small and not is-tall { bottom } else { top }, top), label, answers)
      if is-small { box(part, baseline: bottom) + h(1.2em, weak: true) + sym.zws } else { part }
    }
  },
)

#let link-code(picture, size, words) = block(above: 1.2em, breakable: false, grid(
  columns: (size, 1fr), column-gutter: 1.2em, align: horizon,
  image(bytes(picture), format: "svg", width: size), 
  text(small, words),
))
