// The layout of a report. Its content is in report.json, whose strings are shown and never parsed.
#let report = json("report.json")
#let (accent, ink, muted, rule, tint) = {
  ("accent", "ink", "muted", "rule", "tint").map(name => rgb(report.colours.at(name)))
}

#let brief = report.brief
// A brief is set closer than a report.
#let space(size) = if brief { 0.68 * size } else { size }

#set document(title: report.title + ": " + report.subtitle)
#set text(font: report.fonts, size: 10pt, fill: ink, lang: "en", region: "gb", hyphenate: false)
#set par(leading: if brief { 0.54em } else { 0.62em }, spacing: space(1.05em))
#set list(marker: text(fill: accent)[•], spacing: 0.85em, body-indent: 0.6em)
#set page(
  paper: "a4",
  margin: (x: (21 - report.width) / 2 * 1cm, top: if brief { 1.6cm } else { 1.9cm }, bottom: if brief { 1.6cm } else { 2cm }),
  header: context if here().page() > 1 and not brief {
    text(8pt, muted)[#report.title #h(1fr) #report.kicker]
  },
  footer: context text(7.5pt, muted, grid(
    columns: (1fr, auto), column-gutter: 2em, report.footer, counter(page).display(),
  )),
)

#show heading: set text(fill: accent, weight: 600)
#show heading.where(level: 1): set text(17pt)
#show heading.where(level: 1): set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 2): set text(if brief { 13pt } else { 12pt })
#show heading.where(level: 2): set block(above: if brief { 1.2em } else { 1.35em }, below: 0.7em)
#set figure(gap: 0.65em)
#set figure.caption(position: top, separator: [. ])
#show figure: set align(left)
#show figure: set block(above: space(1.4em), below: space(0.75em))
#show figure.where(kind: table): set block(breakable: true)
#show figure.caption: it => block(sticky: true, width: 100%, above: 0pt, align(left, text(9.5pt, weight: 600)[
  #text(accent)[#it.supplement #context it.counter.display().] #it.body
]))

#let note(words) = if words != "" {
  block(above: 0.7em, below: space(1.5em), text(if brief { 7.3pt } else { 8pt }, muted, par(leading: 0.5em, words)))
}

// A long name or formula without spaces may break anywhere, and so stays inside its column.
#let breakable(body) = {
  show regex("[!-~]{30,}"): it => it.text.clusters().join(box())
  show regex("\d{4}–\d{4}|SSP\d-\d\.\d|[−+]?[\d.,]*\d (million|billion|°C)|USD/\w{1,8}²?"): box
  body
}

#let paragraph(it, introduces) = {
  let words = if it.label == "" { it.text } else [#text(weight: 600, it.label) #it.text]
  if it.style == "lead" {
    block(above: 1em, below: 1em, text(if brief { 1.42em } else { 1.3em }, par(leading: 0.52em, words)))
  } else if it.style == "note" {
    note(words)
  } else if it.style == "credit" {
    block(spacing: 0.7em, text(6.6pt, muted, par(leading: 0.45em, words)))
  } else if it.style == "callout" {
    let edge = (left: 2pt + accent)
    block(width: 100%, above: 1.2em, inset: (left: 9pt, y: 3pt), stroke: edge, text(0.92em, words))
  } else if it.style == "code" {
    // On one page if it fits, so that copying it does not take a footer along.
    let long = it.text.split("\n").len() > 50
    block(width: 100%, fill: tint, inset: 8pt, breakable: long, text(9pt, raw(it.text, block: true)))
  } else {
    block(sticky: introduces, par(words))
  }
}

#let key-figures(it) = block(above: 1.3em, breakable: false, grid(
  columns: (1fr,) * it.figures.len(),
  column-gutter: 7pt,
  fill: tint,
  inset: 9pt,
  ..it.figures.map(one => stack(
    spacing: 8pt,
    text(8.5pt, weight: 600, one.label),
    par(leading: 0.45em)[#text(18pt, accent, weight: 600, one.value) #text(9pt, accent, one.unit)],
    text(8.5pt, muted, par(leading: 0.48em, one.detail)),
  )),
))

#let data-table(it) = {
  let cells = table(
    columns: it.columns.map(column => column.width * 1fr),
    align: (x, y) => (
      if it.columns.at(x).numeric { right } else { left } + if y == 0 { bottom } else { top }
    ),
    inset: (x, y) => (
      y: if brief { 3.8pt } else { 4.2pt },
      right: 3pt,
      left: if x > 0 and not it.columns.at(x).numeric { 9pt } else { 3pt },
    ),
    stroke: (x, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.35pt + rule }),
    table.header(..it.columns.map(column => text(muted, weight: 600, column.title))),
    ..it.rows.flatten().map(cell => table.cell(breakable: false, cell)),
  )
  block(breakable: it.rows.len() > 12, width: 100%, above: space(1.4em), below: space(1.5em), {
    figure(caption: it.title, kind: table, { set text(8.5pt); set par(leading: 0.48em); cells })
    note(it.note)
  })
}

#let chart(it, scale) = block(breakable: false, width: 100%, above: space(1.4em), below: space(1.3em), {
  let drawing = image(it.file, width: scale * 100%, alt: it.title + ". " + it.note)
  figure(caption: it.title, drawing)
  note(it.note)
})

#let dots(grade) = stack(dir: ltr, spacing: 2pt, ..range(3).map(index => circle(
  radius: 2.4pt,
  stroke: 0.6pt + accent,
  fill: if index < (high: 3, medium: 2).at(grade, default: 1) { accent },
)))

#let entry(it) = if it.grade == "" {
  let title = [#text(weight: 600, it.title) #if it.figure != "" [· #it.figure]]
  (text(0.92em, muted, title), grid.cell(colspan: 2, text(0.86em, muted, it.text)))
} else {
  let colour = if it.bar > 0 { rgb("#b93a31") } else { accent }
  let name = (text(1.05em, weight: 600, it.title),)
  if it.figure != "" { name.push(text(if it.bar == 0 { 1em } else { 1.13em }, colour, weight: 600, it.figure)) }
  if it.bar != 0 { name.push(rect(width: calc.max(calc.abs(it.bar), 0.01) * 100%, height: 3.5pt, fill: colour)) }
  (
    stack(spacing: 0.62em, ..name),
    if it.figure == "" { stack(spacing: 0.7em, text(weight: 600, it.text), text(0.94em, it.detail)) }
    else { stack(spacing: 0.62em, it.text, ..if it.detail != "" { (text(0.86em, muted, it.detail),) }) },
    stack(spacing: 0.5em, dots(it.grade), text(0.84em, muted, par(leading: 0.46em, it.confidence))),
  )
}

#let entries(it) = block(above: 0.7em, below: 0.7em, grid(
  columns: it.widths.map(width => width * 1fr),
  inset: (x, y) => (y: 0.68em, right: if x < 2 { 1.2em } else { 0pt }),
  stroke: (x, y) => (top: if y == 0 { 0.7pt + accent }, bottom: 0.35pt + rule),
  ..it.entries.map(entry).flatten(),
))

#let blocks(all, scale: 1) = breakable(for (index, it) in all.enumerate() {
  let next = all.at(index + 1, default: (kind: none))
  if it.kind == "heading" {
    if it.new_page { pagebreak(weak: true) }
    heading(level: it.level, it.text)
  } else if it.kind == "paragraph" { paragraph(it, next.kind in ("table", "chart") or next.at("style", default: "") == "code") }
  else if it.kind == "bullets" { list(..it.items) }
  else if it.kind == "keyfigures" { key-figures(it) }
  else if it.kind == "table" { data-table(it) }
  else if it.kind == "chart" { chart(it, scale) }
  else if it.kind == "entries" { entries(it) }
  else if it.kind == "row" {
    let cells = grid(
      columns: (1fr,) * it.cells.len(),
      column-gutter: report.gutter * 1cm,
      ..it.cells.map(cell => blocks(cell, scale: scale)),
    )
    if it.tinted { block(width: 100%, above: 1.2em, below: 1.1em, fill: tint, inset: 1.1em, text(if it.cells.len() > 1 { 0.92em } else { 1em }, cells)) }
    else { block(above: 0.9em, below: 0.9em, cells) }
  }
})

#let front(size, scale) = {
  set text(size)
  block(width: 100%, stroke: (bottom: if not brief { 1.2pt + accent }), inset: (bottom: if brief { 2pt } else { 10pt }), stack(
    spacing: 11pt,
    text(8.5pt, accent, weight: 600, tracking: 0.08em, upper(report.kicker)),
    text(if brief and report.title.len() < 32 { 32pt } else { 26pt }, weight: 600, par(leading: 0.35em, report.title)),
    text(11.5pt, muted, report.subtitle),
  ))
  blocks(report.front, scale: scale)
  note(report.notice)
}

// What must stay on one page takes the first of the steps that fits: a size of type and a scale of
// figures. If none does, the last is shrunk as a whole.
#let one-page(make, steps) = layout(room => {
  let height(step) = measure(make(..step), width: room.width).height
  let step = steps.find(step => height(step) <= room.height)
  if step != none { make(..step) } else {
    let whole = box(width: room.width, height: height(steps.last()), make(..steps.last()))
    place(top, scale(room.height / height(steps.last()) * 100%, origin: top + left, reflow: true, whole))
  }
})

#if brief {
  let steps = (10pt, 9.7pt, 9.4pt, 9pt, 8.6pt, 8.2pt).map(size => (size, 1))
  one-page(front, steps)
  pagebreak()
  one-page((size, scale) => { set text(size); blocks(report.body) }, steps)
} else {
  one-page(front, ((10pt, 1), (9.5pt, 1), (9pt, 1), (9pt, 0.85), (8.5pt, 0.7), (8pt, 0.6)))
  pagebreak(weak: true)
  blocks(report.body)
}
