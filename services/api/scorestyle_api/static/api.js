// Talking to the server. A request is {signal, onUpload}, both optional.

export const settings = JSON.parse(document.getElementById("settings").textContent);

const PASSING_STATUSES = [0, 429, 502, 503, 504];

/** An error whose message is for the user. `isPassing` if the same request may succeed later. */
export class Failure extends Error {
  constructor(message, details = {}) {
    super(message);
    Object.assign(this, details, { isPassing: PASSING_STATUSES.includes(details.status) });
  }
}

/** Return [name, value] pairs without the empty values. A list repeats its name. */
export function pairsOf(fields) {
  return Object.entries(fields)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value || value === 0);
}

export const urlOf = (route, query = {}) => `api/v1/${route}?${new URLSearchParams(pairsOf(query))}`;

export const get = (route, query, request) => send("GET", urlOf(route, query), null, request);

export function post(route, json = undefined, query = {}) {
  const body = json && new Blob([JSON.stringify(json)], { type: "application/json" });
  return send("POST", urlOf(route, query), body);
}

export const remove = (route) => send("DELETE", urlOf(route));

/** Send fields and files as a form. */
export async function upload(route, fields, request) {
  const pairs = pairsOf(fields);
  const files = pairs.map(([, value]) => value).filter((value) => value instanceof File);
  // A browser that is refused in mid-upload reports only a broken connection.
  if (files.reduce((sum, file) => sum + file.size, 0) > settings.maxUploadMb * 2 ** 20) {
    throw new Failure(`an upload may have ${settings.maxUploadMb} MiB. Send fewer files at a time`);
  }
  const body = new FormData();
  for (const pair of pairs) body.append(...pair);
  try {
    return await send("POST", urlOf(route), body, request);
  } catch (error) {
    // So does one that will not read a file, because it changed after it was chosen.
    if (error.status === 0) await Promise.all(files.map(requireReadable));
    throw error;
  }
}

function requireReadable(file) {
  return file.slice(0, 1).arrayBuffer().catch(() => {
    const message = `\`${file.name}\` has changed or moved since you chose it. Choose it again`;
    throw new Failure(message, { file });
  });
}

// Unlike fetch, XMLHttpRequest tells how far an upload has come.
function send(method, url, body, { signal, onUpload } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const exchange = new XMLHttpRequest();
    const abort = () => exchange.abort();
    exchange.open(method, url);
    exchange.responseType = "json";
    if (body && onUpload) exchange.upload.onprogress = ({ loaded, total }) => onUpload(loaded / total);
    exchange.onloadend = () => {
      signal?.removeEventListener("abort", abort);
      const { status, response: answer } = exchange;
      if (signal?.aborted) reject(signal.reason);
      // Without a session, this very address shows the form, and after it the same view.
      else if (status === 401) location.reload();
      else if (status >= 200 && status < 300 && answer) resolve(answer);
      else reject(new Failure(answer?.error ?? silenceOf(status), { status, answer }));
    };
    signal?.addEventListener("abort", abort);
    exchange.send(body);
  });
}

function silenceOf(status) {
  if (status) return `the server gave no proper answer (status ${status})`;
  return "the server did not answer. Check that `scorestyle serve` is running";
}
