// Writes the settings into the address bar. st.query_params would add a history entry for each slider step.
class View {
  update({ query }) {
    history.replaceState(history.state, "", location.pathname + (query ? `?${query}` : ""));
  }
}
