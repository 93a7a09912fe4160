// Writes the settings into the address bar. st.query_params would add a history entry for each slider step.
// It also keeps each page's settings in the tab, and hands them to the new session after the server has restarted.
const [SETTINGS, RESTARTED] = ["cnnviz-settings", "cnnviz-restarted"];

class View {
  constructor(root, host) {
    this.host = host;
  }

  update({ query, page, session, language }) {
    const kept = JSON.parse(sessionStorage.getItem(SETTINGS) ?? "{}");
    if ((window.cnnvizSession ??= session) !== session) {
      // Streamlit gave the new session the link that this tab was opened with. The address bar has the current one.
      sessionStorage.setItem(RESTARTED, "1");
      return location.reload();
    }
    if (sessionStorage.getItem(RESTARTED)) this.host.send(kept);
    sessionStorage.removeItem(RESTARTED);
    sessionStorage.setItem(SETTINGS, JSON.stringify({ ...kept, [page]: query }));
    history.replaceState(history.state, "", location.pathname + (query ? `?${query}` : ""));
    document.documentElement.lang = language;
  }
}
