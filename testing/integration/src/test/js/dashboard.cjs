// Opens a page in headless Chromium, saves a screenshot, and prints as JSON what it showed and what it asked for.
const { execSync } = require("node:child_process");
const { chromium } = require("playwright-core");

async function main(url, screenshot) {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const requests = [];
  const errors = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  const seen = await page.evaluate(() => ({
    text: document.body.innerText,
    charts: [...document.querySelectorAll("svg")].filter((chart) => chart.clientHeight > 100).map((chart) => chart.ariaLabel),
  }));
  await page.screenshot({ path: screenshot, fullPage: true });
  await browser.close();
  console.log(JSON.stringify({ ...seen, requests, errors }));
}

main(process.argv[2], process.argv[3]);
