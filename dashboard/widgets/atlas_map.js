// The first page's map: it draws what figures/atlas_map.py makes, and reports a clicked country.

const SVG = "http://www.w3.org/2000/svg"
const MOST_ZOOM = 8
// A press that moves by fewer pixels is a click.
const DRAG = 4

function shape(name, attributes, ...children) {
  const made = document.createElementNS(SVG, name)
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value)
  made.append(...children)
  return made
}

function paint(figure, data) {
  const provinces = figure.querySelector(".provinces")
  if (!provinces.childElementCount) {
    provinces.append(...data.paths.map((d, row) => shape("path", { d, "data-row": row })))
    figure.querySelector(".borders").setAttribute("d", Object.values(data.borders).join(""))
  }
  data.classes.forEach((place, row) => {
    const [colour] = data.legend[place]
    provinces.childNodes[row].setAttribute("fill", colour)
    provinces.childNodes[row].setAttribute("stroke", colour)
  })
  figure.querySelector("svg").ariaLabel = `World map: ${data.title}`
  figure.querySelector("figcaption p").textContent = data.title
  const entries = data.legend.map(([colour, label]) =>
    Object.assign(document.createElement("li"), { textContent: label, style: `--colour: ${colour}` }),
  )
  figure.querySelector("figcaption ul").replaceChildren(...entries)
}

// Show the part of the world's box that is `zoom` times smaller and centred near x and y.
function look(figure, [left, top, width, height], { x, y, zoom }) {
  const [across, down] = [width / zoom, height / zoom]
  const within = (value, least, most) => Math.min(Math.max(value, least), most)
  const west = within(x - across / 2, left, left + width - across)
  const north = within(y - down / 2, top, top + height - down)
  for (const layer of figure.querySelectorAll("svg")) {
    layer.setAttribute("viewBox", [west, north, across, down].join(" "))
  }
  figure.classList.toggle("zoomed", zoom > 1)
  figure.querySelector("[name=in]").disabled = zoom === MOST_ZOOM
  figure.querySelector("[name=out]").disabled = zoom === 1
  figure.view = { x: west + across / 2, y: north + down / 2, zoom }
}

// Outline the province under the pointer and its country, and say its figure. No event clears them.
function point(figure, data, event) {
  const row = event?.target.dataset.row
  const tip = figure.querySelector("[role=tooltip]")
  figure.querySelector(".province").setAttribute("d", data.paths[row] ?? "")
  figure.querySelector(".country").setAttribute("d", data.borders[data.countries[row]] ?? "")
  tip.hidden = row === undefined
  if (tip.hidden) return
  tip.firstChild.textContent = `${data.names[row]}, ${data.country_names[data.countries[row]]}`
  tip.lastChild.textContent = data.figures[row]
  const frame = figure.getBoundingClientRect()
  const x = event.clientX - frame.left
  tip.style.left = `${x < frame.width / 2 ? x + 14 : x - 14 - tip.offsetWidth}px`
  tip.style.top = `${event.clientY - frame.top + 14}px`
}

// Download the map as it is seen, with its legend, on white.
async function save(figure, { title, legend }, picture) {
  const [width, height] = [1200, 600]
  const map = figure.querySelector("svg").cloneNode(true)
  map.setAttribute("height", height - 70)
  const line = (y, ...words) => shape("text", { x: "50%", y, "text-anchor": "middle" }, ...words)
  const key = legend.flatMap(([fill, label]) => [shape("tspan", { fill, dx: 16 }, "■ "), label])
  const page = shape(
    "svg",
    { width, height, "font-family": "sans-serif", "font-size": 14 },
    shape("rect", { width, height, fill: "white" }),
    map,
    line(height - 42, title),
    line(height - 18, ...key),
  )
  let file = new Blob([new XMLSerializer().serializeToString(page)], { type: "image/svg+xml" })
  if (picture.format === "png") {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) })
    await image.decode()
    const canvas = new OffscreenCanvas(picture.scale * width, picture.scale * height)
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
    file = await canvas.convertToBlob()
  }
  const download = `${picture.filename}.${picture.format}`
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click()
}

// Streamlit calls this again, on the same elements, whenever the data or the theme changes.
export default function ({ data: [data, picture], parentElement, setTriggerValue }) {
  const figure = parentElement.querySelector("figure")
  const map = figure.querySelector("svg")
  const move = (change) => look(figure, data.box, { ...figure.view, ...change })
  paint(figure, data)
  move(figure.view ?? { x: 0, y: 0, zoom: 1 })

  let press, dragged
  const zoomBy = (factor) => move({ zoom: figure.view.zoom * factor })
  figure.querySelector("[name=in]").onclick = () => zoomBy(2)
  figure.querySelector("[name=out]").onclick = () => zoomBy(1 / 2)
  figure.querySelector("[name=save]").onclick = () => save(figure, data, picture)
  map.onpointerdown = (event) => {
    press = { event, ...figure.view }
    dragged = false
  }
  map.onpointerleave = () => {
    press = undefined
    point(figure, data)
  }
  map.onpointermove = (event) => {
    if (!press || !event.buttons) return point(figure, data, event)
    const [right, down] = [event.x - press.event.x, event.y - press.event.y]
    const scale = map.getScreenCTM().a
    dragged ||= Math.hypot(right, down) > DRAG
    if (dragged) {
      point(figure, data)
      move({ x: press.x - right / scale, y: press.y - down / scale })
    }
  }
  map.onclick = ({ target }) => {
    const country = data.countries[target.dataset.row]
    if (country && !dragged) setTriggerValue("click", country)
  }
}
