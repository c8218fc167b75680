// Figures as text. What is not known is a dash, never a zero.

export function number(value) {
  return value == null ? "–" : value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
}

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const clock = (time) => new Date(time).toLocaleTimeString("en-GB");

export function span(seconds) {
  if (seconds == null) return "–";
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** A member's id is "millrace-HOST-PID-RANDOM". Its host is a pod, or "instance-2" for the runner's "[2]". */
export function owner(id) {
  const host = id?.match(/^millrace-(.*)-\d+-[0-9a-f]{16}$/)?.[1];
  return host?.replace(/^instance-(\d+)$/, "[$1]") ?? id ?? "nobody";
}
