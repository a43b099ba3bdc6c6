// Tells the server which browser this is, and when its connection has come back.
export default function ({data, parentElement, setStateValue, setTriggerValue}) {
  const NAME = "early-stopping-lab/token";
  try {
    const stored = localStorage.getItem(NAME);
    if (!stored) localStorage.setItem(NAME, data.token);
    else if (stored !== data.token) setStateValue("stored", stored);
  } catch {
    setStateValue("blocked", true);
  }

  // Streamlit drops what is sent while it is offline, and sends it again only with the next rerun.
  const app = document.querySelector("[data-test-connection-state]");
  parentElement.watcher ??= new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  parentElement.watcher.observe(app, {attributeFilter: ["data-test-connection-state"]});
  return () => parentElement.watcher.disconnect();
}
