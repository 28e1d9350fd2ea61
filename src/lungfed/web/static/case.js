// The case page: class filter, heat map opacity, the image viewer, slide progress and sign-off.
const findElement = (selector) => document.querySelector(selector);
const findElements = (selector) => [...document.querySelectorAll(selector)];

let selectedClass = null;
for (const control of findElements(".chart [data-class]")) {
  control.addEventListener("click", () => {
    selectedClass = selectedClass === control.dataset.class ? null : control.dataset.class;
    for (const path of findElements(".chart path"))
      path.classList.toggle("chosen", path.dataset.class === selectedClass);
    for (const button of findElements("button.key"))
      button.setAttribute("aria-pressed", button.dataset.class === selectedClass);
    const tiles = findElements(".tile");
    for (const tile of tiles)
      tile.hidden = selectedClass !== null && tile.dataset.class !== selectedClass;
    const visibleCount = tiles.filter((tile) => !tile.hidden).length;
    findElement("#filtered").textContent =
      selectedClass === null
        ? ""
        : `Showing ${visibleCount} of ${tiles.length}; select the slice again for all.`;
  });
}

for (const slider of findElements(".opacity")) {
  slider.addEventListener("input", () => {
    document.body.style.setProperty("--heat", slider.value);
    for (const otherSlider of findElements(".opacity")) otherSlider.value = slider.value;
  });
}

const [stage, layers, zoomSlider] = ["#stage", "#stage .layers", "#zoom"].map(findElement);
let aspectRatio = 1;

function applyZoom() {
  const x = (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth;
  const y = (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight;
  const fitWidth = Math.floor(Math.min(stage.offsetWidth, stage.offsetHeight * aspectRatio)) - 1;
  layers.style.width = `${fitWidth * zoomSlider.value}px`;
  stage.scrollTo(
    x * stage.scrollWidth - stage.clientWidth / 2,
    y * stage.scrollHeight - stage.clientHeight / 2,
  );
}

function openViewer(name, images, fullImageUrl) {
  aspectRatio = images[0].naturalWidth / images[0].naturalHeight;
  layers.replaceChildren(...images.map((image) => image.cloneNode()));
  Object.assign(layers.firstChild, { src: fullImageUrl ?? images[0].src, alt: name });
  layers.style.aspectRatio = aspectRatio;
  findElement("#viewer-name").textContent = name;
  findElement("#viewer .opacity").parentElement.hidden = images.length < 2;
  zoomSlider.value = 1;
  findElement("#viewer").showModal();
  applyZoom();
}

for (const button of findElements("button.layers")) {
  button.addEventListener("click", () =>
    openViewer(button.dataset.name, [...button.children], button.dataset.full),
  );
}
for (const overview of findElements(".overview")) {
  overview.addEventListener("click", async (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      overview.getScreenCTM().inverse(),
    );
    const [x, y] = [point.x, point.y].map(Math.round);
    const image = Object.assign(new Image(), { src: `${overview.dataset.region}?x=${x}&y=${y}` });
    await image.decode();
    openViewer(`${overview.dataset.name} at ${x}, ${y}`, [image]);
  });
}

async function pollSlideProgress() {
  const response = await fetch(findElement(".case").dataset.progress).catch(() => null);
  const slides = response?.ok ? (await response.json()).slides : null;
  for (const progressBar of findElements("progress[data-job]")) {
    const [done, total] = slides?.[progressBar.dataset.job] ?? [];
    const isFinished = slides && done === undefined;
    // Do not reload if that would discard a note or close the viewer.
    if (isFinished && !findElement("#note").value && !findElement("dialog[open]"))
      return location.reload();
    if (total) progressBar.value = done / total;
    const statusText = total ? `${done} of ${total} tiles` : "Waiting";
    progressBar.nextElementSibling.textContent = isFinished
      ? "Finished. Reload to see it."
      : slides
        ? statusText
        : "The server is not answering.";
  }
  setTimeout(pollSlideProgress, 1000);
}
if (findElement("progress[data-job]")) pollSlideProgress();

zoomSlider.addEventListener("input", applyZoom);
stage.addEventListener("pointermove", (event) => {
  if (event.buttons && event.pointerType === "mouse")
    stage.scrollBy(-event.movementX, -event.movementY);
});

const overrideRadio = findElement("#override");
if (overrideRadio) {
  const toggleConclusion = () => {
    findElement("#overriding").hidden = findElement("#conclusion").disabled =
      !overrideRadio.checked;
  };
  for (const select of findElements(".tile select")) {
    select.addEventListener("change", () => {
      if (select.value) overrideRadio.checked = true;
      toggleConclusion();
    });
  }
  findElement("#sign-off").addEventListener("change", toggleConclusion);
  toggleConclusion();
}
