// Requests to the server. The token is what follows the # of the page's address.

const OVERVIEW_TIMEOUT_MS = 3000;

async function request(path, options) {
  const token = encodeURIComponent(location.hash.slice(1));
  const response = await fetch(path, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

export const fetchOverview = () => request("overview", { signal: AbortSignal.timeout(OVERVIEW_TIMEOUT_MS) });

export const act = (action, args) => request(`actions/${action}`, { method: "POST", body: JSON.stringify(args) });

export const aSecond = () => new Promise((resolve) => setTimeout(resolve, 1000));
