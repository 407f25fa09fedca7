// The one way in which views ask the server: a loader reads, and a changer writes.
//
// Each has a `status` element, which the view places. It shows the wait, an upload's progress and
// any error. A task has:
//   ask(request)   resolves to the answer; the request is for api.js
//   show(answer)   puts the answer on the page
//   doing          words for a long wait
//   advice(error)  what to do about an error

import { Failure } from "./api.js";
import { button, fill, h, reveal } from "./dom.js";
import { announce, announceProgress, problem, tellProblem } from "./messages.js";

const RETRY_MS = 3000;

/**
 * Only the latest load counts: it cancels the one before, as the signal `life` cancels all.
 * `show` also gets a signal that lasts as long as its answer is the latest. If the task's
 * `pause(answer)` gives milliseconds, it is asked again after them. So it is after a passing
 * error, unless it is `costly`.
 */
export function loader(life = undefined) {
  const status = h("div.status");
  let latest;

  function cancel() {
    latest?.abort();
    fill(status);
  }

  async function load(task) {
    if (life?.aborted) return;
    cancel();
    const { signal } = (latest = new AbortController());
    const onUpload = showWait(status, task, cancel);
    let shown;
    let trouble;

    async function attempt(isRepeat) {
      if (signal.aborted) return;
      const { answer, error } = await outcomeOf(task, { signal, onUpload });
      if (signal.aborted) return;
      if (!error) {
        fill(status);
        if (!isRepeat || trouble || !isSame(answer, shown)) task.show(answer, signal);
        shown = answer;
      } else if (error.message !== trouble) {
        const retry = mayRecover(error) && button("Try again", () => load(task));
        fill(status, problem(error.message, task.advice?.(error), retry && [" ", retry]));
        if (!isRepeat) reveal(status);
      }
      trouble = error?.message;
      const pause = error ? error.isPassing && !task.costly && RETRY_MS : task.pause?.(answer);
      if (pause) setTimeout(() => whenSeen(() => attempt(true)), pause);
    }

    await attempt(false);
  }

  life?.addEventListener("abort", cancel);
  return { status, load, cancel };
}

/**
 * One change at a time: any other is ignored until the answer has been shown. A change goes on
 * when its view is left, and an error then follows the user.
 */
export function changer() {
  const status = h("div.status");
  let running;

  async function change(task) {
    if (running) return;
    running = new AbortController();
    const { signal } = running;
    const onUpload = showWait(status, task, () => running.abort());
    const { answer, error } = await outcomeOf(task, { signal, onUpload });
    try {
      if (!error) await task.show(answer);
    } finally {
      running = null;
      fill(status);
    }
    if (!error || signal.aborted) return;
    const advice = task.advice?.(error);
    if (status.isConnected) reveal(fill(status, problem(error.message, advice)));
    else tellProblem(error.message, advice);
  }

  return { status, change, dismiss: () => running || fill(status) };
}

async function outcomeOf(task, request) {
  try {
    return { answer: await task.ask(request) };
  } catch (error) {
    if (!(error instanceof Failure || request.signal.aborted)) reportError(error);
    return { error };
  }
}

/** Show that an answer is awaited, and return the function that shows an upload's progress. */
function showWait(status, { doing }, cancel) {
  if (!doing) return void fill(status, h("p.waiting.floating", h("span", "Loading…")));
  const [bar, words] = [h("progress", { "aria-label": doing }), h("span", doing)];
  fill(status, h("p.waiting", bar, words, button("Stop", cancel)));
  announce(doing);
  return (share) => {
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
    words.textContent = share < 1 ? `Sending: ${Math.floor(100 * share)}%` : doing;
    announceProgress(words.textContent);
  };
}

const mayRecover = (error) => error.isPassing || error.status >= 500;

const isSame = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** A tab that nobody looks at asks for nothing. */
function whenSeen(action) {
  if (document.hidden) document.addEventListener("visibilitychange", action, { once: true });
  else action();
}
