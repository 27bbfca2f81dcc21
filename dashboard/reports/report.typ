// The layout of a report. Its content is in report.json, whose strings are shown and never parsed.
#let report = json("report.json")
#let (accent, ink, muted, rule, tint) = {
  ("accent", "ink", "muted", "rule", "tint").map(name => rgb(report.colours.at(name)))
}

#set document(title: report.title + ": " + report.subtitle)
#set text(font: report.fonts, size: 10pt, fill: ink, lang: "en", region: "gb", hyphenate: false)
#set par(leading: 0.62em, spacing: 1.05em)
#set list(marker: text(fill: accent)[•], spacing: 0.85em, body-indent: 0.6em)
#set page(
  paper: "a4",
  margin: (x: (21 - report.width) / 2 * 1cm, top: 1.9cm, bottom: 2cm),
  header: context if here().page() > 1 {
    text(8pt, muted)[#report.title #h(1fr) #report.kicker]
  },
  footer: context text(7.5pt, muted, grid(
    columns: (1fr, auto), column-gutter: 2em, report.footer, counter(page).display(),
  )),
)

#show heading: set text(fill: accent, weight: 600)
#show heading.where(level: 1): set text(17pt)
#show heading.where(level: 1): set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 2): set text(12pt)
#show heading.where(level: 2): set block(above: 1.35em, below: 0.7em)
#set figure(gap: 0.65em)
#set figure.caption(position: top, separator: [. ])
#show figure: set align(left)
#show figure: set block(above: 1.4em, below: 0.75em)
#show figure.where(kind: table): set block(breakable: true)
#show figure.caption: it => block(sticky: true, width: 100%, above: 0pt, align(left, text(9.5pt, weight: 600)[
  #text(accent)[#it.supplement #context it.counter.display().] #it.body
]))

#let note(words) = if words != "" {
  block(above: 0.7em, below: 1.5em, text(8pt, muted, par(leading: 0.5em, words)))
}

// A long name or formula without spaces may break anywhere, and so stays inside its column.
#let breakable(body) = {
  show regex("[!-~]{30,}"): it => it.text.clusters().join(box())
  show regex("\d{4}–\d{4}|USD/\w{1,8}"): box
  body
}

#let paragraph(it, introduces) = {
  let words = if it.label == "" { it.text } else [#text(weight: 600, it.label) #it.text]
  if it.style == "lead" {
    block(above: 1em, below: 1em, text(1.3em, par(leading: 0.52em, words)))
  } else if it.style == "note" {
    note(words)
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
      y: 4.2pt,
      right: 3pt,
      left: if x > 0 and not it.columns.at(x).numeric { 9pt } else { 3pt },
    ),
    stroke: (x, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.35pt + rule }),
    table.header(..it.columns.map(column => text(muted, weight: 600, column.title))),
    ..it.rows.flatten().map(cell => table.cell(breakable: false, cell)),
  )
  block(breakable: it.rows.len() > 12, width: 100%, above: 1.4em, below: 1.5em, {
    figure(caption: it.title, kind: table, { set text(8.5pt); set par(leading: 0.48em); cells })
    note(it.note)
  })
}

#let chart(it, scale) = block(breakable: false, width: 100%, above: 1.4em, below: 1.3em, {
  let drawing = image(it.file, width: scale * 100%, alt: it.title + ". " + it.note)
  figure(caption: it.title, drawing)
  note(it.note)
})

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
})

#let front(size, scale) = {
  set text(size)
  block(width: 100%, stroke: (bottom: 1.2pt + accent), inset: (bottom: 10pt), stack(
    spacing: 11pt,
    text(8.5pt, accent, weight: 600, tracking: 0.08em, upper(report.kicker)),
    text(26pt, weight: 600, par(leading: 0.35em, report.title)),
    text(11.5pt, muted, report.subtitle),
  ))
  blocks(report.front, scale: scale)
  note(report.notice)
}

// The first page must stand alone, so with much to say it takes smaller type and a smaller map.
#layout(room => {
  let steps = ((10pt, 1), (9.5pt, 1), (9pt, 1), (9pt, 0.85), (8.5pt, 0.7), (8pt, 0.6))
  let fits(step) = measure(front(..step), width: room.width).height <= room.height
  front(..(steps.slice(0, -1).find(fits), steps.last()).find(step => step != none))
})
#pagebreak(weak: true)
#blocks(report.body)
