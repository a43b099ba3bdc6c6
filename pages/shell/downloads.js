// A click on a download also sends a number that was being typed, but the button still offers the
// old file. So such a click is held back until the page has been redrawn, and is then repeated.
if (!window.holdsDownloads) {
  window.holdsDownloads = true;
  const app = document.querySelector("[data-test-script-state]");
  const DOWNLOAD = ".stDownloadButton button";
  let timer = null;  // runs while the page is about to change
  let heldLabel = null;

  const holdFor = milliseconds => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const held = [...document.querySelectorAll(DOWNLOAD)].find(it => it.textContent === heldLabel);
      timer = heldLabel = null;
      held?.click();
    }, milliseconds);
  };

  // The script starts within this time, unless the box has refused its number.
  document.addEventListener("change", event => event.target.type === "number" && holdFor(2000));
  // Its last elements are drawn a moment after it has ended.
  new MutationObserver(() => holdFor(app.dataset.testScriptState === "notRunning" ? 250 : 60000))
    .observe(app, {attributeFilter: ["data-test-script-state"]});

  document.addEventListener("click", event => {
    const button = event.target.closest(DOWNLOAD);
    if (button && timer) {
      event.stopPropagation();
      heldLabel = button.textContent;
    }
  }, {capture: true});
}
