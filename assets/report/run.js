// Shows one step at a time. Without it, the steps stand one below the other.
document.documentElement.classList.add("scripted");

addEventListener("DOMContentLoaded", () => {
  const [player, play, pace, show, position] = ["player", "play", "pace", "show", "position"].map((id) => document.getElementById(id));
  if (!player) return;
  const [panels, links, marks] = ["article", "nav a", ".strip a"].map((selector) => [...player.querySelectorAll(selector)]);
  const list = player.querySelector("nav");
  const last = panels.length - 1;
  let current = 0;
  let timer = null;

  function go(index) {
    const focused = document.activeElement;
    const leavesFocusBehind = list.contains(focused) || panels[current].contains(focused);
    for (const all of [panels, links, marks]) all[current].removeAttribute("aria-current");
    links[current].tabIndex = -1;
    current = Math.max(0, Math.min(index, last));
    for (const all of [panels, links, marks]) all[current].setAttribute("aria-current", "step");
    links[current].tabIndex = 0;
    if (leavesFocusBehind) links[current].focus({ preventScroll: true });
    list.scrollTop = links[current].offsetTop - list.clientHeight / 2;
    position.value = `Step ${current + 1} of ${last + 1}`;
    for (const panel of panels.slice(current, current + 2)) {
      for (const image of panel.querySelectorAll("img")) image.loading = "eager";
    }
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    play.textContent = "Play";
  }

  function playFrom(index) {
    go(index);
    if (current === last) return pause();
    play.textContent = "Pause";
    timer = setTimeout(playFrom, pace.value, current + 1);
  }

  function choose(index) {
    pause();
    go(index);
    history.replaceState(null, "", `#${panels[current].id}`);
  }

  function toTheNextTrouble() {
    const troubles = links.flatMap((link, index) => (link.matches(".seen") ? [] : [index]));
    choose(troubles.find((index) => index > current) ?? troubles[0] ?? current);
  }

  function followTheAddress() {
    const index = panels.findIndex((panel) => `#${panel.id}` === location.hash);
    if (index < 0) return;
    choose(index);
    player.scrollIntoView();
  }

  const previous = () => choose(current - 1);
  const next = () => choose(current + 1);
  const togglePlay = () => (timer ? choose(current) : playFrom(current === last ? 0 : current));
  const applyShow = () => (player.dataset.show = show.value);
  const showOther = () => {
    show.selectedIndex = (show.selectedIndex + 1) % show.length;
    applyShow();
  };
  const keys = { ArrowLeft: previous, k: previous, ArrowRight: next, j: next, p: togglePlay, s: showOther, t: toTheNextTrouble };
  const keysInTheList = { ArrowUp: previous, ArrowDown: next, Home: () => choose(0), End: () => choose(last) };

  addEventListener("keydown", (event) => {
    const action = keys[event.key] ?? (list.contains(event.target) && keysInTheList[event.key]);
    if (!action || event.ctrlKey || event.altKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    player.scrollIntoView();
    action();
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#step-']");
    if (!link) return;
    event.preventDefault();
    choose(panels.findIndex((panel) => `#${panel.id}` === link.hash));
    if (!player.contains(link)) player.scrollIntoView();
  });
  addEventListener("hashchange", followTheAddress);
  play.onclick = togglePlay;
  show.onchange = applyShow;
  document.getElementById("previous").onclick = previous;
  document.getElementById("next").onclick = next;

  // The list is one stop for the Tab key, however long it is.
  for (const link of links) link.tabIndex = -1;
  applyShow();
  go(0);
  followTheAddress();
});
