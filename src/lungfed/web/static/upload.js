// The upload form: file selection, drag and drop, previews, and upload progress.
const form = document.querySelector("#upload");
const [dropZone, previewList, submitButton, clearButton, errorAlert, statusText, progressBar] = [
  "#drop",
  "#previews",
  "#send",
  "#clear",
  "#upload-problem",
  "#upload-state",
  "progress",
].map((selector) => form.querySelector(selector));

const MAX_PREVIEWS = 60;
const MAX_PREVIEW_BYTES = 100e6;
let selectedFiles = []; // {file, name}, where name is the relative path.
let isUploading = false;
let previewQueue = Promise.resolve();

function postFiles(url, entries, fields, onProgress) {
  const body = new FormData(fields);
  for (const { file, name } of entries) body.append("files", file, name);
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.setRequestHeader("X-CSRF-Token", form.dataset.csrf);
    request.responseType = "blob";
    request.upload.onprogress = onProgress ?? null;
    request.onloadend = () => resolve(request);
    request.send(body);
  });
}

function createElement(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function createPreview(entry) {
  const isZip = /\.zip$/i.test(entry.name);
  const placeholder = createElement("span", {
    className: "blank",
    textContent: isZip ? "zip" : "no preview",
  });
  const showImage = (blob) => {
    const image = createElement("img", { alt: "", src: URL.createObjectURL(blob) });
    image
      .decode()
      .then(
        () => placeholder.replaceWith(image),
        () => {},
      )
      .then(() => URL.revokeObjectURL(image.src));
  };
  if (/\.(jpe?g|png|webp|bmp|gif|avif)$/i.test(entry.name)) {
    showImage(entry.file);
  } else if (/\.(tiff?|jp2)$/i.test(entry.name) && entry.file.size < MAX_PREVIEW_BYTES) {
    // Browsers cannot decode these formats, so the server renders previews, one at a time.
    previewQueue = previewQueue.then(async () => {
      const xhr =
        placeholder.isConnected && !isUploading && (await postFiles(form.dataset.preview, [entry]));
      if (xhr.status === 200) showImage(xhr.response);
    });
  }
  const item = createElement("li", { title: entry.name });
  item.append(
    placeholder,
    createElement("div", { className: "text-truncate", textContent: entry.name }),
  );
  return item;
}

function showError(message) {
  errorAlert.textContent = message;
  errorAlert.hidden = !message;
}

function updateSlideFields() {
  const fields = form.querySelector("#for-slides");
  const { tileMicrons } = (form.querySelector("#model")?.selectedOptions[0] ?? fields).dataset;
  const hasFile = (pattern) => selectedFiles.some(({ name }) => pattern.test(name));
  const hasSlide = hasFile(/\.(svs|ndpi|mrxs|scn|bif|vms|czi|dcm|svslide)$/i);
  fields.hidden = !hasSlide && !hasFile(/\.(tiff?|btf|zip)$/i);
  Object.assign(form.querySelector("#tile_microns"), {
    required: hasSlide && !tileMicrons,
    placeholder: tileMicrons ? `${Number(tileMicrons)}, the model's own` : "",
  });
}
form.querySelector("#model")?.addEventListener("change", updateSlideFields);

function updateControls() {
  updateSlideFields();
  const totalBytes = selectedFiles.reduce((sum, { file }) => sum + file.size, 0);
  const { maxImages, maxBytes } = form.dataset;
  const isOverLimit = selectedFiles.length > maxImages || totalBytes > maxBytes;
  showError(
    isOverLimit ? `An upload holds at most ${maxImages} images and ${maxBytes / 2 ** 30} GB.` : "",
  );
  submitButton.disabled = isUploading || isOverLimit || !selectedFiles.length;
  clearButton.hidden = isUploading || !selectedFiles.length;
  progressBar.hidden = !isUploading;
  const fileCountText = `${selectedFiles.length} file${selectedFiles.length === 1 ? "" : "s"}`;
  statusText.textContent = selectedFiles.length
    ? `${fileCountText}, ${(totalBytes / 1e6).toFixed(1)} MB`
    : "";
}

function addFiles(entries) {
  if (isUploading) return;
  const visibleFiles = entries.filter(
    ({ name }) => !/(^|\/)(\.|__MACOSX\/|Thumbs\.db$)/i.test(name),
  );
  previewList.append(
    ...visibleFiles.slice(0, Math.max(0, MAX_PREVIEWS - selectedFiles.length)).map(createPreview),
  );
  selectedFiles = selectedFiles.concat(visibleFiles);
  updateControls();
}

async function listFiles(entry) {
  if (entry.isFile) {
    return [
      {
        file: await new Promise((...callbacks) => entry.file(...callbacks)),
        name: entry.fullPath.slice(1),
      },
    ];
  }
  const reader = entry.createReader();
  const children = [];
  // readEntries returns a directory's entries in batches of at most 100.
  for (
    let batch;
    (batch = await new Promise((...callbacks) => reader.readEntries(...callbacks))).length;
  ) {
    children.push(...batch);
  }
  children.sort((a, b) => (a.name < b.name ? -1 : 1));
  return (await Promise.all(children.map(listFiles))).flat();
}

for (const input of form.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    addFiles(
      [...input.files].map((file) => ({ file, name: file.webkitRelativePath || file.name })),
    );
    input.value = "";
  });
}

// Handle drops on the whole page: outside the drop zone, the browser would navigate to the file.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  dropZone.classList.add("over");
});
document.addEventListener("dragleave", () => dropZone.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!items.length) return;
  event.preventDefault();
  dropZone.classList.remove("over");
  form.closest("details")?.setAttribute("open", "");
  dropZone.scrollIntoView({ block: "nearest" });
  const fileLists = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? listFiles(entry) : [{ file, name: file.name }];
  });
  try {
    addFiles((await Promise.all(fileLists)).flat());
  } catch {
    showError("That folder could not be read.");
  }
});

clearButton.addEventListener("click", () => {
  selectedFiles = [];
  previewList.replaceChildren();
  updateControls();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  isUploading = true;
  updateControls();
  const xhr = await postFiles(form.action, selectedFiles, form, ({ loaded, total }) => {
    statusText.textContent =
      loaded < total ? `Uploading, ${Math.round((100 * loaded) / total)}%` : "Classifying…";
    if (loaded < total) progressBar.value = loaded / total;
    else progressBar.removeAttribute("value");
  });
  const isJson = xhr.getResponseHeader("Content-Type") === "application/json";
  const result = isJson ? JSON.parse(await xhr.response.text()) : {};
  if (result.url) return location.assign(result.url);
  isUploading = false;
  updateControls();
  const statusMessages = {
    401: "You are signed out. Sign in again in another tab, and reload.",
    413: "The upload is too large.",
  };
  showError(
    result.error ??
      statusMessages[xhr.status] ??
      "The server did not answer. Is it running, and has its disk room?",
  );
});
