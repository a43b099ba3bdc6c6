// Tells the server which browser this is, and when its connection has come back.
export default function ({data, parentElement, setStateValue, setTriggerValue}) {
  const NAME = "early-stopping-lab/token";
  let hasOtherToken = false;  // the page was drawn for a new player, and is about to be replaced
  try {
    const stored = localStorage.getItem(NAME);
    hasOtherToken = Boolean(stored) && stored !== data.token;
    if (hasOtherToken) setStateValue("stored", stored);
    else localStorage.setItem(NAME, data.token);
  } catch {
    setStateValue("blocked", true);
  }
  parentElement.host.toggleAttribute("data-other-token", hasOtherToken);

  // Streamlit drops what is sent while it is offline, and sends it again only with the next rerun.
  const app = document.querySelector("[data-test-connection-state]");
  parentElement.watcher ??= new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  parentElement.watcher.observe(app, {attributeFilter: ["data-test-connection-state"]});
  return () => parentElement.watcher.disconnect();
}
