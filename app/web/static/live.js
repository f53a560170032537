// The server renders and escapes the fragment; this only swaps it in when it has changed.
const live = document.getElementById("live");
let shown = null;

async function refresh() {
  try {
    if (!document.hidden) {
      const response = await fetch(location.pathname + "/live" + location.search);
      if (!response.ok) throw new Error(response.statusText);
      const fragment = await response.text();
      if (fragment !== shown) live.innerHTML = shown = fragment;
      live.classList.remove("stale");
    }
  } catch {
    live.classList.add("stale");
  }
  setTimeout(refresh, 1000);
}

setTimeout(refresh, 300);
