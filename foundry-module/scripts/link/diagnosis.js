// A browser doesn't say why a websocket failed, but the page's origin narrows it down.

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE =
  /^(10(\.\d+){3}|192\.168(\.\d+){2}|172\.(1[6-9]|2\d|3[01])(\.\d+){2}|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])(\.\d+){2}|.+\.(local|lan|internal)|[^.]+)$/;

/** @param {string} host */
const isLocal = (host) => LOOPBACK.test(host) || PRIVATE.test(host);

/**
 * Why this address can never work from this page, as a text key.
 * @param {string} address @param {{ protocol: string }} page
 */
export function hopeless(address, page) {
  // Anything else would be read as a path on the Foundry server, and the token sent there.
  if (!/^wss?:\/\//i.test(address) || !URL.canParse(address)) return "badAddress";
  const { protocol, hostname } = new URL(address);
  const mixed = page.protocol === "https:" && protocol === "ws:" && !LOOPBACK.test(hostname);
  return mixed ? "needsTls" : undefined;
}

/**
 * Text keys, the likeliest first.
 * @param {string} address @param {{ protocol: string, hostname: string }} page
 */
export function likelyCauses(address, page) {
  const { protocol, hostname } = new URL(address);
  const causes = [LOOPBACK.test(hostname) ? "notRunning" : "unreachable"];
  if (protocol === "wss:") causes.push("certificate");
  if (!isLocal(hostname) || isLocal(page.hostname)) return causes;
  return page.protocol === "https:" ? [...causes, "permission"] : ["publicHttp", ...causes];
}
