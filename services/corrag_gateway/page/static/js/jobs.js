// Following a job's events to its end, across broken connections.

import { passing, pause, request, url } from "./api.js";

const LONGEST_PAUSE = 8;

/** Resolves with the ended job. `heard` gets each event, and `reconnecting` after a break. */
export async function follow(id, heard, signal) {
  let last = "";
  for (let seconds = 0.5; ; seconds = Math.min(seconds * 2, LONGEST_PAUSE)) {
    try {
      const headers = { "Last-Event-ID": last };
      const response = await request("GET", url`v1/jobs/${id}/events`, { headers, signal });
      for await (const event of events(response.body)) {
        const data = JSON.parse(event.data);
        if (event.event === "final" && data.state !== "running") return data;
        last = event.id ?? last;
        heard(event.event, data);
      }
    } catch (error) {
      if (signal.aborted || !passing(error)) throw error;
    }
    heard("reconnecting", {});
    await pause(seconds);
  }
}

/** `EventSource` cannot send a key. The gateway writes each field on one line. */
async function* events(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done;) {
    const blocks = (rest + piece.value.replaceAll("\r", "")).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const fields = block.split("\n").map((line) => line.match(/^(\w*): ?(.*)/s).slice(1));
      const event = Object.fromEntries(fields);
      if (event.data) yield event;
    }
  }
}
