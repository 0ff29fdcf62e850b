// No browser runs a worker for a page that was opened as a file.
if (location.protocol === "file:") {
  document.getElementById("loading").textContent =
    "This page needs a web server. Upload the folder, or preview it with: svmviz site -o FOLDER --serve";
}
