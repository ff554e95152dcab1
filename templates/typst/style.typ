// The look of the PDF. This file is plain Typst; paper.typ and handout.typ call its functions.
// Typst reuses the layout of a block that cannot break wherever on a page it stands, so most cannot.

#import "words.typ"

#let small = 0.82em
#let working-line = 1.8em
#let faint = luma(140)

// Calls `write` with this page's sheet, its number in that sheet and the sheet's length.
// A file may hold many sheets. Their details are looked up, not passed to `page`, because Typst
// reuses one student's layout for the next only while the page's settings are the same.
#let on-page(write) = context {
  let page = here().page()
  for (start, end) in query(<sheet-start>).zip(query(<sheet-end>)) {
    let (first, last) = (start.location().page(), end.location().page())
    if first <= page and page <= last { write(start.value, page - first + 1, last - first + 1) }
  }
}

#let head = on-page((sheet, number, _) => if number > 1 {
  set text(calc.min(small.to-absolute(), 12pt))
  grid(columns: (1fr, auto), column-gutter: 2em, align: bottom, sheet.running, sheet.owner)
})

#let foot = on-page((sheet, number, count) => text(small)[#sheet.code #h(1fr) #words.page(number, count)])

#let paper-size(paper) = if paper == "letter" { "us-letter" } else { paper }

#let sheet(paper: "a4", name: "", running: none, owner: none, code: none, body) = {
  set text(font: ("New Computer Modern", "Libertinus Serif"), size: 11pt, lang: words.lang, region: words.region)
  set par(leading: 0.62em, spacing: 0.95em)
  set page(paper: paper-size(paper), margin: (x: 20mm, y: 22mm), header: head, footer: foot)
  show heading: set block(breakable: false)
  show heading.where(level: 1): set text(1.1em)
  show heading.where(level: 2): set text(0.91em)
  show heading.where(level: 2): set block(above: 1.7em, below: 0.85em)
  show heading.where(level: 3): set block(above: 1.25em, below: 0.75em)
  {
    set document(title: name, date: none)
    [#metadata((running: running, owner: owner, code: code))<sheet-start>]
  }
  body
  [#metadata(none)<sheet-end>]
}

// Sheets for double-sided printing, each on a fresh leaf.
#let leaves(paper, ..sheets) = {
  set page(paper: paper-size(paper))
  sheets.pos().join(pagebreak(to: "odd"))
}

#let masthead(lines, title, logo) = {
  let head = {
    for line in lines { block(below: 0.7em, line) }
    block(above: 0.9em, heading(title))
  }
  if logo == none { head } else {
    grid(columns: (1fr, auto), column-gutter: 1.5em, head, image(logo, height: 14mm, alt: "Logo"))
  }
}

#let blank(width) = box(width: width, height: 1.9em, stroke: (bottom: 0.4pt))

#let student(body) = block(width: 100%, inset: (y: 0.75em), stroke: (y: 0.6pt), above: 1em, below: 1.2em, body)

// Keeps its content on the same page as whatever follows.
#let keep = block.with(sticky: true, width: 100%)

#let marks(words) = text(small, weight: "regular")[\[#words\]]

#let section(body) = block(above: 2em, sticky: true, width: 100%, {
  show heading: set text(1.23em)
  body
})

#let question(title, worth) = heading(level: 2)[#title #h(1fr) #box(inset: (left: 0.5em), text(0.917em, marks(worth)))]

#let solution = block(breakable: false, above: 1.5em, sticky: true, width: 100%, inset: (bottom: 0.4em), stroke: (bottom: 0.4pt + faint), strong(words.solution))

// At the foot of a page, two thirds of the room for working may go, rather than the whole part.
#let part(letter, worth, prompt, options: (), lines: 0, long: false, kept: false, answers) = {
  let room = calc.min(lines, 20) * working-line
  block(above: 1.2em, below: 0.95em + room * 2 / 3, breakable: long, sticky: kept, width: 100%, {
    block(sticky: true, grid(columns: (2.2em, 1fr, auto), [(#letter)], prompt, pad(left: 1em, marks(worth))))
    block(width: 100%, inset: (left: 2.2em), above: 0.8em, {
      if options != () { enum(numbering: "A.", spacing: 0.8em, tight: false, ..options) }
      answers
    })
    if lines > 0 { v(room / 3) }
  })
}

// A cell of `none` is not asked. A box on its own needs no table.
#let boxes(width: 5em, height: auto, stub: 0em, titles: (), names: (), rows) = {
  let (first, ..others) = rows.flatten()
  if titles + names + others == () and height != auto {
    let frame = block.with(width: width, height: height, stroke: 0.5pt, breakable: false)
    return frame(above: 0.7em, below: 0.7em, align(center + horizon, first))
  }
  let first-row = int(titles != ())
  let first-column = int(names != ())
  let name(body) = table.cell(align: right + horizon, inset: (x: 5pt, y: 2pt), text(small, body))
  block(above: 0.7em, below: 0.7em, table(
    columns: (stub,) * first-column + (width,) * rows.first().len(),
    rows: (auto,) * first-row + (height,),
    align: (_, y) => center + if y < first-row { bottom } else { horizon },
    stroke: (x, y) => if x >= first-column and y >= first-row { 0.5pt },
    inset: (_, y) => if y < first-row { (x: 2pt, bottom: 0.37em) } else if height == auto { (x: 3pt, y: 7pt) } else { 0pt },
    ..if titles != () { (table.header(..([],) * first-column, ..titles.map(text.with(small))),) },
    ..for (index, row) in rows.enumerate() {
      if names != () { (name(names.at(index)),) }
      row.map(cell => if cell == none { table.cell(fill: luma(220))[] } else if cell != "" { cell } else if height == auto { v(0.95em) })
    },
  ))
}

// A column of known width includes its padding, which a cell may use rather than wrap.
// As a function of its own, it is worked out once for all tables of one shape.
#let padding(known, is-tall, sides) = known.zip(sides).map(((is-known, own)) => (
  left: if is-known and own != left { 0pt } else { 0.5em },
  right: if is-known and own != right { 0pt } else { 0.5em },
  y: if is-tall { 0.48em } else { 0pt },
))

#let data(columns: (), rows: auto, size: 1em, sides: (), marked: (), long: false, header, ..cells) = {
  set text(size)
  align(center, block(breakable: long, above: 1.1em, below: 1.1em, table(
    columns: columns,
    rows: rows,
    align: sides.map(side => side + horizon),
    stroke: none,
    inset: padding(columns.map(width => rows != auto and width != auto), rows == auto, sides),
    fill: if marked != () { (_, y) => if y - 1 in marked { luma(225) } },
    table.header(table.hline(stroke: 0.8pt), ..header.map(strong), table.hline(stroke: 0.4pt)),
    ..cells,
    table.hline(stroke: 0.8pt),
  )))
}

// Only one of several pieces can break.
#let formula(body) = align(center, block(breakable: body.has("children"), above: 1em, below: 1em, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  body
}))

// Gives a tall formula its whole height, where Typst would let it reach into the next line.
#let roomy(body) = box(inset: (y: 0.08em), { set par(leading: 0pt); body })

// Shrinks what is wider than the line.
#let fit(body) = box(layout(line => {
  let ratio = line.width / measure(body).width
  if ratio < 1 { text(0.98em * ratio, box(body)) } else { box(body) }
}))

// `notes` are the labels: each is anchored on its baseline. Those of `turned` read upwards.
#let picture(width, height, size, alt, svg, notes, turned) = {
  let whole = block(width: width, height: height, breakable: false, {
    set text(9pt, top-edge: "baseline")
    place(image(bytes(svg), format: "svg", width: width, alt: alt))
    for (x, y, side, words) in notes { place(top + side, dx: x, dy: y, words) }
    for (x, y, side, words) in turned {
      let shift = if side == center { 200pt } else { 400pt }
      place(dx: x, dy: y + shift, rotate(-90deg, origin: top + left, block(width: 400pt, align(side, words))))
    }
  })
  align(center, if size == 100% { whole } else { scale(size, reflow: true, whole) })
}

#let beside(share, first, second) = block(breakable: false, align(horizon, stack(
  dir: ltr, block(width: 100% - share, first), block(width: share, second),
)))

#let small-print(body) = block(above: 1.2em, text(small, body))
