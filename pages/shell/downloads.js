// A click on a download also sends a number that was being typed, but the button still offers the
// old file. So such a click is held back until the page has been redrawn, and is then repeated.
if (!window.holdsDownloads) {
  window.holdsDownloads = true;
  const app = document.querySelector("[data-test-script-state]");
  const isIdle = () => app.dataset.testScriptState === "notRunning";
  let hasTyped = false;
  let heldLabel = null;

  const release = () => {
    const label = heldLabel;
    hasTyped = false;
    heldLabel = null;
    const buttons = [...document.querySelectorAll(".stDownloadButton button")];
    buttons.find(button => button.textContent === label)?.click();
  };

  document.addEventListener("input", event => { hasTyped ||= event.target.type === "number"; });
  document.addEventListener("click", event => {
    const button = event.target.closest(".stDownloadButton button");
    if (!button || (isIdle() && !hasTyped)) return;
    event.stopPropagation();
    heldLabel = button.textContent;
    setTimeout(() => isIdle() && release(), 2000);  // a number that was refused redraws nothing
  }, {capture: true});
  new MutationObserver(() => isIdle() && release())
    .observe(app, {attributeFilter: ["data-test-script-state"]});
}
