// Nobody touches a TV or a projector for hours, and its screen must not go dark.

export function stayAwake() {
  // A browser grants this only on the table's own computer, and takes it back from a hidden page.
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}
