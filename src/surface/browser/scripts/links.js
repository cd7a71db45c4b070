// The browser tells of a link that is marked as a download only once its server has answered.
globalThis.navigation?.addEventListener("navigate", ({ downloadRequest, destination }) => {
  if (downloadRequest !== null && destination.url.startsWith(`${origin}/`)) reportDownload("");
});
